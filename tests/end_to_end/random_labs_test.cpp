// Plays seeded semesters of several assignments with slip days, and holds espgrade after every
// event to a second calculation, which counts in whole tenths of a point.
#include "harness/course/course_file.hpp"
#include "harness/grading/course_state.hpp"
#include "tests/support/made_up_class.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <random>

namespace espgrade::test {
namespace {

class RandomLabs : public testing::TestWithParam<unsigned> {
protected:
    static constexpr int most_labs = 4;
    static constexpr int slip_days = 3;
    static constexpr int last_day = 4;

    struct Work {
        int day = 0;
        int right_cases = 0; ///< Of four, which earn 5 points each.
        SubmissionId id = 0;
        bool is_void = false;
    };
    /// Of one student in one lab.
    struct Record {
        std::vector<Work> work;
        int extra_days = 0;
        std::optional<int> mark;
    };

    static std::string name_of_lab(int lab) { return fmt::format("lab{}", lab); }
    static int due_day(int lab) { return 10 + 3 * lab; }
    static std::string date_of(int day) { return fmt::format("1970-01-{:02}", day); }
    int below(int limit) { return static_cast<int>(random() % static_cast<unsigned>(limit)); }

    void add_lab() {
        desk.write("assignments/" + name_of_lab(labs) + ".toml",
                   fmt::format(R"(task = 'vector-sum'
            deadline = {}
            weight = {}
            parts = [{{ name = 'right', kind = 'correct', points = 20, partial = true }}, {{ name = 'report', kind = 'manual', points = 5 }}]
            [cases]
            added = false
            timed = []
            checked = [{{ name = '0', n = 1 }}, {{ name = '1', n = 2 }}, {{ name = '2', n = 3 }}, {{ name = '3', n = 4 }}])",
                               date_of(due_day(labs)), 1 + labs % 2));
        ++labs;
    }

    void hand_in(const std::string& student, int lab) {
        const Work work{due_day(lab) - 1 + below(7), below(5), ++submissions};
        Result result = timed_result(desk, 1, "Test GPU", name_of_lab(lab));
        result.timing.clear();
        result.verdict = work.right_cases == 4 ? Verdict::accepted : Verdict::wrong_answer;
        for (int i = 0; i < 4; ++i) {
            result.cases.push_back({std::to_string(i), i < work.right_cases
                                                           ? Verdict::accepted
                                                           : Verdict::wrong_answer});
        }
        add_judged_in(desk, name_of_lab(lab), student, result, parse_time(date_of(work.day), {}));
        records[student][lab].work.push_back(work);
    }

    void play_event() {
        const std::string student = fmt::format("s{}", below(3));
        const int lab = below(labs);
        const Words named{"--assignment", name_of_lab(lab)};
        Record& record = records[student][lab];
        const int kind = below(10);
        if (kind == 0 && labs < most_labs) {
            add_lab();
        } else if (kind == 1) {
            desk.must(Words{"extend", student, "right", date_of(due_day(lab) + ++record.extra_days),
                            "--reason", "x"} +
                      named);
        } else if (kind == 2 && !record.work.empty() && !record.work.back().is_void) {
            desk.must({"void", std::to_string(record.work.back().id), "--reason", "x"});
            record.work.back().is_void = true;
        } else if (kind < 5) {
            desk.must(
                Words{"mark", student, "report", std::to_string(record.mark.emplace(below(6)))} +
                named);
        } else {
            hand_in(student, lab);
        }
    }

    static int tenths_in(const Record& record, int lab, int slipped) {
        int best = 0;
        for (const Work& work : record.work) {
            const int late = std::max(work.day - due_day(lab) - record.extra_days, 0);
            if (!work.is_void && late <= last_day) {
                best = std::max(best, work.right_cases * 10 * (5 - std::max(late - slipped, 0)));
            }
        }
        return best;
    }

    void expect_as_worked_out(const CourseRow& row) {
        int left = slip_days;
        int total = 0;
        bool is_marked = true;
        for (int lab = 0; lab < labs; ++lab) {
            const Record& record = records[row.student()][lab];
            const int tenths = tenths_in(record, lab, left);
            int slipped = 0;
            while (tenths_in(record, lab, slipped) < tenths) {
                ++slipped;
            }
            left -= slipped;
            EXPECT_EQ(row.work[lab]->slip_days, slipped) << row.student() << " in lab " << lab;
            EXPECT_EQ(row.work[lab]->points(PartKind::correct), tenths / 10.0)
                << row.student() << " in lab " << lab;
            total += (1 + lab % 2) * (tenths + 10 * record.mark.value_or(0));
            is_marked &= record.mark.has_value();
        }
        EXPECT_EQ(row.slip_days_left, left);
        EXPECT_EQ(row.total, is_marked ? std::optional(total / 10.0) : std::nullopt);
        EXPECT_EQ(row.grade_word(), !is_marked ? "" : total >= 395 ? "pass" : "F");
    }

    std::mt19937 random{GetParam()};
    Desk desk;
    int labs = 0;
    SubmissionId submissions = 0;
    std::map<std::string, std::array<Record, most_labs>> records;
};

TEST_P(RandomLabs, SpendSlipDaysAndAddUpAsTheRulesSay) {
    desk.write(
        "course.toml",
        fmt::format(
            "late = {{ slip_days = {}, last_day = {}, percent_per_day = 20 }}\ngrades.pass = 40",
            slip_days, last_day));
    add_lab();
    add_lab();
    desk.write("roster.csv", "id\ns0\ns1\ns2\n");
    desk.must({"roster", "roster.csv"});
    for (int step = 0; step < 50; ++step) {
        SCOPED_TRACE(step);
        play_event();
        const CourseState state(read_course(desk / ""), Store(desk / database_file_name));
        for (const CourseRow& row : state.totals.rows) {
            expect_as_worked_out(row);
        }
    }
    auto table = desk.rows();
    const Json exported = desk.must({"export", "--format", "json"}).json();
    for (const Json& row : exported["rows"]) {
        const Json& line = table[row["student"]];
        EXPECT_EQ(row["points"], line["total"]);
        for (const auto& [name, points] : line["assignments"].items()) {
            EXPECT_EQ(row[name], points);
            EXPECT_EQ(desk.rows({"--assignment", name})[row["student"]]["total"], points);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomLabs, testing::Range(0U, 12U));

} // namespace
} // namespace espgrade::test
