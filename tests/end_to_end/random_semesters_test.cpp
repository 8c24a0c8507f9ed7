// Plays seeded semesters on a real database, and holds espgrade to its promises after every event.
#include "harness/cli/course_view.hpp"
#include "harness/course/course_file.hpp"
#include "harness/grading/course_store.hpp"
#include "harness/grading/dispatch/dispatcher.hpp"
#include "harness/intake/sources.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/views/points_view.hpp"
#include "leaderboard/views/standings_view.hpp"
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

    Course course_with_ties_of(double tie_share) {
        desk.write(
            "course.toml",
            fmt::format(
                "working = {{ deadline = 1970-01-15 }}\nefficient = {{ deadline = 1970-01-25 }}\n"
                "bonus = {{ deadline = 1970-02-05, rule = '{}', tie_share = {} }}\n",
                GetParam() % 2 == 0 ? "capped" : "proportional", tie_share));
        return read_course(desk / "");
    }

    int below(int limit) { return static_cast<int>(random() % static_cast<unsigned>(limit)); }

    Rows rows() {
        Rows by_student;
        for (const Standing& row : current_standings(store.history(), course, "").rows) {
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
        for (const Part part : all_parts) {
            EXPECT_GE(judged.at(student).points(part).value_or(99),
                      before.at(student).points(part).value_or(0))
                << name_of(part);
        }
        gpu.settle(store, {id});
        for (const auto& [other, row] : rows()) {
            const std::optional<double> earlier = before.at(other).points(Part::working);
            EXPECT_TRUE(other == student ? row.points(Part::working).value_or(99) >= earlier
                                         : row.points(Part::working) == earlier)
                << other;
        }
    }

    void regrade(const std::string& student) {
        std::vector<SubmissionHistory> own = store.history().submissions;
        std::erase_if(own, [&](const auto& one) { return one.student != student || one.is_void; });
        const RunResults run_results = gpu.run(store, own, SeriesOrder::interleaved);
        const auto table_of = [&](const History& history) {
            return standings_json(current_standings(history, course, ""));
        };
        const auto outcome = [&](RegradeMode mode) {
            SimulatedMachine same_luck = gpu;
            return table_of(store_regrade(desk / "", run_results, mode, stay_quiet,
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
        const std::string part(name_of(all_parts.at(below(3))));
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
            course = course_with_ties_of(below(2) * 0.03);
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
            for (const char* field : {"rank", "bonus", "gevals_per_second"}) {
                EXPECT_TRUE(shown == site["rows"].end() || shown->at(field) == line[field])
                    << student << field;
            }
        }
    }

    std::mt19937 random{GetParam()};
    Desk desk;
    Course course = course_with_ties_of(0.005);
    Store store = open_store(desk / "", stay_quiet);
    SimulatedMachine gpu{course, GetParam()};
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
            all[student] = {row.rank, row.points(Part::bonus).value_or(0)};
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
                row.deadlines[Part::bonus] != course.rubric.deadlines[Part::bonus]) {
                expected[student] = places()[student];
            }
        }
    }
    expect_views_to_agree();
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomSemester, testing::Range(0U, 40U));

} // namespace
} // namespace espgrade::test
