// Plays seeded semesters on a real database, and holds espgrade to its promises after every event.
#include "harness/cli/course_view.hpp"
#include "harness/course/course_file.hpp"
#include "harness/grading/course_store.hpp"
#include "harness/grading/dispatch/grading_run.hpp"
#include "harness/intake/sources.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/views/points_view.hpp"
#include "leaderboard/views/standings_view.hpp"
#include "tests/support/made_up_class.hpp"
#include "tests/support/program.hpp"
#include "tests/support/simulated_machine.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

void stay_quiet(std::string_view /*text*/) {}

class RandomSemester : public testing::TestWithParam<unsigned> {
protected:
    using Rows = std::map<std::string, Standing>;
    static constexpr int students = 5;
    static constexpr UnixTime day_length = UnixTime{24} * 3600;

    RandomSemester() {
        desk.write("roster.csv", "id\ns0\ns1\ns2\ns3\ns4\n");
        desk.must({"roster", "roster.csv"});
    }

    Assignment assignment_with_ties_of(double tie_share) {
        desk.write(
            "course.toml",
            fmt::format(
                "working = {{ deadline = 1970-01-15 }}\nefficient = {{ deadline = 1970-01-25 }}\n"
                "bonus = {{ deadline = 1970-02-05, rule = '{}', tie_share = {} }}\n",
                GetParam() % 2 == 0 ? "capped" : "proportional", tie_share));
        return read_assignment(desk / "");
    }

    int below(int limit) { return static_cast<int>(random() % static_cast<unsigned>(limit)); }

    Rows rows() {
        Rows by_student;
        for (const Standing& row : current_standings(store.history(), assignment, "").rows) {
            by_student[row.student()] = row;
        }
        return by_student;
    }

    void hand_in(const std::string& student) {
        // Few different programs, so that copies and ties are common.
        constexpr std::array speeds{0, 400, 600, 640, 740, 975, 980, 995, 1000, 7000};
        const std::string source =
            fmt::format("{} v{} // {}", speeds.at(below(speeds.size())), below(2), day);
        Submission submission = make_submission(student, {{"kernel.cu", source}}, unix_now());
        submission.time.at = (day - below(3)) * day_length;
        gpu.judge(store);
        const Rows before = rows();
        const SubmissionId id = store.add_submissions({submission}).front();
        store.add_run_results(
            gpu.run(store, {*store.history().submission(id)}, SeriesOrder::one_by_one), unix_now());
        const Rows judged = rows();
        for (const PartKind part : {PartKind::correct, PartKind::speed, PartKind::contest}) {
            EXPECT_GE(judged.at(student).points(part).value_or(99),
                      before.at(student).points(part).value_or(0))
                << static_cast<int>(part);
        }
        gpu.settle(store, {id});
        for (const auto& [other, row] : rows()) {
            const std::optional<double> earlier = before.at(other).points(PartKind::correct);
            EXPECT_TRUE(other == student ? row.points(PartKind::correct).value_or(99) >= earlier
                                         : row.points(PartKind::correct) == earlier)
                << other;
        }
    }

    void regrade(const std::string& student) {
        std::vector<SubmissionHistory> own = store.history().submissions;
        std::erase_if(own, [&](const auto& one) { return one.student != student || one.is_void; });
        const RunResults run_results = gpu.run(store, own, SeriesOrder::interleaved);
        const auto table_of = [&](const History& history) {
            return standings_json(current_standings(history, assignment, ""));
        };
        const auto outcome = [&](RegradeMode mode) {
            SimulatedMachine same_luck = gpu;
            return table_of(store_regrade(store, run_results, mode, stay_quiet,
                                          [&](Store& used) { same_luck.settle(used); }));
        };
        const std::string before = table_of(store.history());
        const std::string preview = outcome(RegradeMode::preview);
        EXPECT_EQ(table_of(store.history()), before);
        EXPECT_EQ(outcome(RegradeMode::apply), preview);
        EXPECT_EQ(table_of(store.history()), preview);
    }

    /// Gives the student whom the decision concerns.
    std::string decide(const std::string& student) {
        const History history = store.history();
        const int kind = below(5);
        if (kind == 0 && !history.submissions.empty()) {
            const SubmissionHistory& one =
                history.submissions[random() % history.submissions.size()];
            (void)desk.espgrade({"void", std::to_string(one.id), "--reason", "x"});
            return one.student;
        }
        if (kind == 1 && !history.decisions.empty()) {
            const Decision& one = history.decisions[random() % history.decisions.size()];
            if (one.kind != DecisionKind::freeze) {
                (void)desk.espgrade({"withdraw", std::to_string(one.id), "--reason", "x"});
            }
            return one.student;
        }
        const std::string part = default_parts().at(below(3)).name;
        const Words command = kind == 2   ? Words{"exclude", student}
                              : kind == 3 ? Words{"override", student, part, "7"}
                                          : Words{"extend", student, part, "1970-03-01"};
        (void)desk.espgrade(command + Words{"--reason", "x"}); // A repeated decision is refused.
        return student;
    }

    /// Gives the student whose rank or bonus the instructor may have changed, if any.
    std::string play_event() {
        std::string student = fmt::format("s{}", below(students));
        gpu.begin_day();
        const int kind = below(10);
        if (kind < 6) {
            hand_in(student);
        } else if (kind == 6) {
            regrade(student);
            return student;
        } else if (kind == 7) {
            return decide(student);
        } else if (kind == 8) {
            // A bundle of every submission comes back from the machine.
            const History history = store.history();
            store.add_run_results(
                with_retimings_apart(gpu.run(store, history.submissions, SeriesOrder::interleaved),
                                     history),
                unix_now());
        } else {
            assignment = assignment_with_ties_of(below(2) * 0.03);
        }
        return "";
    }

    void expect_views_to_agree() {
        desk.must({"publish", "site", "--names", "real"});
        const Json site = Json::parse(desk.read("site/ranking.json"));
        const Json exported = desk.must({"export", "--format", "json"}).json();
        auto table = desk.rows();
        for (const Json& row : exported["rows"]) {
            const std::string student = row["student"];
            const Json& line = table[student];
            const std::string report = desk.must({"report", student}).out;
            for (const char* part : {"working", "efficient", "bonus"}) {
                EXPECT_TRUE(row[part] == line[part] || (row[part].is_null() && line["provisional"]))
                    << student << part;
                EXPECT_EQ(first_group(report, fmt::format(R"(^{} +(\S+) of)", part).c_str()),
                          line[part].is_null() ? "?" : points_text(line[part].get<double>()));
            }
            const auto shown = std::ranges::find(site["rows"], student, [](const Json& one) {
                return one["name"].get<std::string>();
            });
            ASSERT_EQ(shown == site["rows"].end(), line["rank"].is_null());
            for (const char* field : {"rank", "bonus", "speed"}) {
                EXPECT_TRUE(shown == site["rows"].end() || shown->at(field) == line[field])
                    << student << field;
            }
        }
    }

    std::mt19937 random{GetParam()};
    Desk desk;
    Assignment assignment = assignment_with_ties_of(0.005);
    Store store = open_store(desk / "", stay_quiet);
    SimulatedMachine gpu{assignment, GetParam()};
    int day = 3;
};

TEST_P(RandomSemester, KeepsEveryPromise) {
    for (; day < 30; ++day) {
        SCOPED_TRACE(day);
        play_event();
    }
    expect_views_to_agree();
    while (!pending_on(gpu.machine, store.history()).empty()) {
        gpu.judge(store);
    }
    const auto places = [&] {
        std::map<std::string, std::pair<std::optional<int>, double>> all;
        for (const auto& [student, row] : rows()) {
            all[student] = {row.rank, row.points(PartKind::contest).value_or(0)};
        }
        return all;
    };
    auto expected = places();
    desk.must({"freeze"});
    for (; day < 50; ++day) {
        SCOPED_TRACE(day);
        EXPECT_EQ(places(), expected);
        const std::string concerned = play_event();
        for (const auto& [student, row] : rows()) {
            // An extension is a decision that lets later files in.
            if (student == concerned ||
                row.parts.back().deadline != assignment.rubric.deadline_of("bonus")) {
                expected[student] = places()[student];
            }
        }
    }
    expect_views_to_agree();
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomSemester, testing::Range(0U, 40U));

/// A semester of teams, merges, drops and withdrawals. Its speeds are free of noise, so that it can
/// be played a second time without all that was withdrawn.
class RandomRecords : public testing::TestWithParam<unsigned> {
protected:
    struct Event {
        Words command;
        std::set<std::string> ids{}; ///< Of the students whom it names, and the key of a team.
        std::string list{};
        DecisionId number = 0; ///< 0 for a hand-in.
        bool is_withdrawn = false;
    };
    using Rows = std::map<std::string, Standing>;

    static void begin(const Desk& course) {
        course.write("course.toml", "working = { deadline = 1970-01-15 }");
        course.write("list.csv", "id\ns0\ns1\ns2\ns3\ns4\ns5\ns6\n");
        course.must({"roster", "list.csv"});
    }

    static Output play(const Event& event, const Desk& course) {
        if (event.command.front() == "hand in") {
            add_judged(course, event.command[1], timed_result(course, std::stod(event.command[2])),
                       std::stoll(event.command[3]));
            return {};
        }
        course.write("list.csv", event.list);
        return course.espgrade(event.command +
                               (event.list.empty() ? Words{"--reason", "x"} : Words{}));
    }

    static History history_of(const Desk& course) {
        return Store(course / database_file_name).history();
    }

    static Rows rows_of(const Desk& course) {
        Rows rows;
        for (const Standing& row :
             current_standings(history_of(course), read_assignment(course / ""), "").rows) {
            rows[row.student()] = row;
        }
        return rows;
    }

    /// All that is theirs whatever their classmates do. Until a freeze, the bonus is not.
    static auto own_facts(const Standing& row, bool with_bonus) {
        std::vector<SubmissionId> work;
        std::ranges::transform(row.scores, std::back_inserter(work), &Score::submission);
        return std::tuple(work, row.points(PartKind::correct), row.points(PartKind::speed),
                          row.exam, with_bonus ? row.points(PartKind::contest) : 0,
                          with_bonus ? row.rank : 0);
    }

    std::string some(const Words& words) { return words[random() % words.size()]; }

    Event random_event() {
        const Words ids{"s0", "s1", "s2", "s3", "s4", "s5", "s6"};
        const std::string id = some(ids);
        const std::string other = some(ids);
        const std::string kind = some({"hand in", "hand in", "hand in", "roster", "roster", "merge",
                                       "drop", "exam", "override", "extend", "exclude"});
        if (kind == "hand in") {
            return {{kind, id, std::to_string(400 + random() % 700),
                     std::to_string(random() % 2'000'000)}};
        }
        if (kind == "roster") {
            const std::string team = some({"Owls", "Bats", "Cats", "TBD"});
            return {
                {kind, "list.csv"},
                {id, other, team_key(team)},
                fmt::format("id,team\n{},{}\n{}", id, team, id == other ? "" : other + ',' + team)};
        }
        if (kind == "exam") {
            return {{kind, "list.csv"},
                    {id},
                    fmt::format("id,points\n{},{}.{}", id, events.size() % 50, events.size() / 50)};
        }
        return kind == "merge" ? Event{{kind, id, other}, {id, other}}
               : kind == "override"
                   ? Event{{kind, id, "efficient", std::to_string(random() % 25)}, {id}}
               : kind == "extend" ? Event{{kind, id, "working", "1970-03-01"}, {id}}
                                  : Event{{kind, id}, {id}};
    }

    /// The students whom the event names, by an id or by their team.
    static std::set<std::string> named_by(const Event& event, const History& history) {
        std::set<std::string> named;
        for (const std::string& id : event.ids) {
            named.insert({id, history.roster.after_merges(id)});
        }
        for (const SubmissionHistory& submission : history.submissions) {
            if (event.ids.contains(team_key(submission.team))) {
                named.merge(submission.students());
            }
        }
        return named;
    }

    void expect_only_named_changes(const Event& event, const Output& output, const Rows& before,
                                   const History& earlier) {
        const History history = history_of(desk);
        // A withdrawal undoes all that followed, and is held to the second playing instead.
        const bool is_withdrawal = event.command.front() == "withdraw";
        std::set<std::string> named = named_by(event, history);
        named.merge(named_by(event, earlier));
        const Rows after = rows_of(desk);
        for (const auto& [student, then] : before) {
            const auto now = after.find(student);
            const bool is_frozen = history.freeze() != nullptr;
            if (!named.contains(student) && !is_withdrawal) {
                ASSERT_NE(now, after.end()) << student;
                EXPECT_EQ(own_facts(now->second, is_frozen), own_facts(then, is_frozen)) << student;
            }
            if ((now == after.end() ? 0 : now->second.total()) != then.total()) {
                EXPECT_THAT(output.out, testing::HasSubstr(student + ": "));
            }
        }
    }

    void play_random_event() {
        Event event = random_event();
        Event* undone =
            events.empty() || random() % 5 != 0 ? nullptr : &events[random() % events.size()];
        if (undone != nullptr && undone->number != 0) {
            event = {{"withdraw", std::to_string(undone->number)}};
        }
        SCOPED_TRACE(join(event.command, " ") + ' ' + event.list);
        const Rows before = rows_of(desk);
        const History earlier = history_of(desk);
        const Output output = play(event, desk);
        const History history = history_of(desk);
        if (event.command.front() == "hand in") {
            events.push_back(event);
            return;
        }
        // What is refused has to change nothing.
        expect_only_named_changes(output.status == 0 ? event : Event{event.command}, output, before,
                                  earlier);
        if (output.status == 0 && event.command.front() == "withdraw") {
            undone->is_withdrawn = true;
        } else if (history.imports.size() + history.decisions.size() >
                   earlier.imports.size() + earlier.decisions.size()) {
            event.number =
                event.list.empty() ? history.decisions.back().id : history.imports.back().id;
            events.push_back(event);
        }
    }

    std::mt19937 random{GetParam()};
    Desk desk;
    std::vector<Event> events;
};

TEST_P(RandomRecords, ChangeOnlyTheNamedAndVanishWhenWithdrawn) {
    begin(desk);
    add_judged(desk, "s0", timed_result(desk, 500), 0);
    for (int step = 0; step < 45; ++step) {
        play_random_event();
    }
    const Desk twin;
    begin(twin);
    add_judged(twin, "s0", timed_result(twin, 500), 0);
    for (const Event& event : events) {
        EXPECT_EQ(event.is_withdrawn ? 0 : play(event, twin).status, 0) << join(event.command, " ");
    }
    EXPECT_EQ(desk.must({"leaderboard"}).out, twin.must({"leaderboard"}).out);

    desk.must({"freeze"});
    for (int step = 0; step < 15; ++step) {
        play_random_event();
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomRecords, testing::Range(0U, 30U));

} // namespace
} // namespace espgrade::test
