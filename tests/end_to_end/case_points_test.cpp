// Parts in which single cases earn points, and assignments without a timing.
#include "harness/course/course_file.hpp"
#include "leaderboard/store/store.hpp"
#include "tests/support/live_course.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

/// The cases differ in their grids' sizes: 5 to 8.
std::string four_cases(std::string_view parts, std::string_view more = "added = false") {
    return fmt::format(R"(track = 'cpu'
limits = {{ small_case_seconds = 1.5 }}
parts = [{}]
[cases]
timed = []
checked = [{{ name = 'a', atoms = 5, size = 5, spacing = 1 }}, {{ name = 'b', atoms = 5, size = 6, spacing = 1 }},
           {{ name = 'c', atoms = 5, size = 7, spacing = 1 }}, {{ name = 'd', atoms = 5, size = 8, spacing = 1 }}]
{})",
                       parts, more);
}

constexpr const char* share_and_pair =
    "{ name = 'each', kind = 'correct', points = 8, partial = true }, "
    "{ name = 'pair', kind = 'correct', points = 3, cases = ['c', 'd'] }";

class CasePoints : public testing::Test {
protected:
    /// Grades one more student, and gives their parts.
    std::string earned_by(const std::string& prologue) {
        const std::string student = fmt::format("s{}", ++students);
        course.write(student + ".cpp", cpu_solution(prologue));
        course.must({"grade", student + ".cpp"});
        const Json row = course.rows()[student];
        return row["parts"].dump() + row["doubts"].get<std::string>();
    }

    LiveCourse course{four_cases(share_and_pair)};
    int students = 0;
};

TEST_F(CasePoints, CountEachRightCaseWhateverHappensInTheOthers) {
    EXPECT_EQ(earned_by("if (size == 5) abort(); if (size == 6) --n;"),
              R"({"each":4.0,"pair":3.0})");
    // After a hang, a slow case still has its whole time limit.
    EXPECT_EQ(earned_by("if (size == 5) sleep(15); if (size == 8) usleep(1100000);"),
              R"({"each":6.0,"pair":3.0})");
    EXPECT_EQ(earned_by("broken"), R"({"each":0.0,"pair":0.0})");

    const Json tests =
        course.must({"export", "--format", "gradescope", "--student", "s1"}).json()["tests"];
    EXPECT_THAT(mapped(tests,
                       [](const Json& test) {
                           return test["name"].get<std::string>() + ' ' +
                                  test["status"].get<std::string>();
                       }),
                testing::ElementsAre("each passed", "pair passed", "case a failed", "case b failed",
                                     "case c passed", "case d passed"));
    EXPECT_THAT(course.espgrade({"check", "s1.cpp"}).out,
                testing::AllOf(HasSubstr("earns 4.0 of 8 each points"),
                               testing::ContainsRegex("b +failed: wrong answer\n +c +passed")));
}

TEST_F(CasePoints, LoseEveryCaseWithAnInvalidAccessThoughItsAnswerIsRight) {
    EXPECT_EQ(earned_by("if (size > 5) { int* own = new int[2]; volatile int past = own[size - "
                        "size + 2]; (void)past; delete[] own; }"),
              R"({"each":2.0,"pair":0.0})");
}

TEST_F(CasePoints, AreNeverFullForCodeThatFailsAnAddedCase) {
    course.write("course.toml", four_cases(share_and_pair, ""));
    EXPECT_EQ(earned_by("if (size < 5 || size > 8) return;"), R"({"each":6.4,"pair":3.0})");
}

TEST_F(CasePoints, WaitForARegradeIfTheRubricChangedAfterAHurriedRun) {
    course.write("course.toml", four_cases("{ name = 'each', kind = 'correct', points = 8 }"));
    EXPECT_EQ(earned_by("if (size == 5) abort(); if (size == 8) usleep(1100000);"),
              R"({"each":0.0})");
    course.write("course.toml", four_cases(share_and_pair));
    EXPECT_EQ(course.rows()["s1"]["doubts"], "cases_not_run");
    course.must({"regrade", "--apply"});
    EXPECT_EQ(course.rows()["s1"]["total"], 9);
    EXPECT_EQ(course.rows()["s1"]["provisional"], false);
}

TEST_F(CasePoints, IncludeTheLargeCasesOfALabWithoutTiming) {
    course.write(
        "course.toml",
        four_cases(
            share_and_pair,
            "added = false\nextra = [{ name = 'large', atoms = 300, size = 70, spacing = 1 }]"));
    ASSERT_EQ(large_cases(read_assignment(course / "")).size(), 1);
    EXPECT_EQ(earned_by("if (size == 70) --n;"), R"({"each":6.4,"pair":3.0})");
    EXPECT_EQ(course.query("SELECT count(*) FROM timings"), "0");
}

TEST(TrustedEmulator, GivesFinalPointsButNoneForWorkOnTheHost) {
    const Desk desk;
    const std::string rules = "task = 'vector-sum'\nparts = [{ name = 'right', kind = 'correct', "
                              "points = 8, partial = true }]\ncases.timed = []\ngrades.pass = 4\n";
    desk.write("course.toml", rules);
    desk.write("class/right.cu",
               R"(__global__ void add(const float* a, const float* b, float* c, int n) {
        const int i = blockIdx.x * 64 + threadIdx.x; if (i < n) c[i] = a[i] + b[i]; }
        void vectorSum(const float* a, const float* b, float* c, int n) { add<<<(n + 63) / 64, 64>>>(a, b, c, n); })");
    desk.write("class/serial.cu",
               R"(__global__ void add(const float* a, const float* b, float* c, int n) {
        for (int i = n == 3; i < n; ++i) c[i] = a[i] + b[i]; }
        void vectorSum(const float* a, const float* b, float* c, int n) { add<<<1, 1>>>(a, b, c, n); })");
    desk.must({"grade", "class/right.cu", "--emulate"});
    EXPECT_EQ(desk.rows()["right"]["doubts"], "unjudged");
    desk.write("course.toml", rules + "checks.trust_emulator = true");
    desk.must({"grade", "class", "--emulate"});
    EXPECT_EQ(desk.rows()["right"]["grade"], "pass");
    EXPECT_EQ(desk.rows()["serial"]["total"], 0);
    EXPECT_EQ(desk.rows()["serial"]["provisional"], false);
}

TEST(SpeedOfEachCase, CountsAShortCaseAsMuchAsALongOne) {
    const Desk desk;
    desk.write("course.toml",
               R"(parts = [{ name = 'each', kind = 'speed', points = 10, partial = true },
        { name = 'whole', kind = 'speed', points = 10 }, { name = 'short', kind = 'speed', points = 10, cases = ['s'], zero_share = 0, full_share = 1 }]
        cases.timed = [{ name = 's', atoms = 9, size = 9, spacing = 1 }, { name = 'l', atoms = 99, size = 99, spacing = 1 }])");
    const Course course = read_course(desk / "");
    Store store(desk / database_file_name);
    const Result result{Verdict::accepted,
                        "",
                        {Target::gpu, {"GPU", settings_digest(course.chosen(""))}},
                        {},
                        {{"s", 1e6, 0, 0.004}, {"l", 1e9, 0, 1}}};
    store.add_run_results({"",
                           0,
                           SeriesOrder::interleaved,
                           {{{"s", 1e6, 0, 0.001}, {"l", 1e9, 0, 1}}},
                           {{store.add_submissions({{"ann"}}).front(), result}}},
                          0);
    const std::string expected = R"({"each":5.0,"whole":10.0,"short":2.5})";
    EXPECT_EQ(desk.rows()["ann"]["parts"].dump(), expected);
    // An earlier release stored only the samples.
    std::ignore = desk.query("DELETE FROM case_timings RETURNING timing");
    EXPECT_EQ(desk.rows()["ann"]["parts"].dump(), expected);
}

} // namespace
} // namespace espgrade::test
