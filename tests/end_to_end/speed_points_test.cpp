// Points for speed that a real class can earn, and what is said about them.
#include "harness/course/course_file.hpp"
#include "tests/support/made_up_class.hpp"
#include "tests/support/own_task.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(SpeedPoints, TheFastestOfASlowClassGetsTheWholeBonus) {
    for (const char* rules : {"bonus = { rule = 'capped' }", "bonus = { rule = 'proportional' }"}) {
        const Desk desk;
        desk.write("course.toml", rules);
        for (const auto& [student, speed] :
             {std::pair("a", 200), {"b", 160}, {"c", 125}, {"d", 90}}) {
            add_judged(desk, student, timed_result(desk, speed));
        }
        for (const bool is_frozen : {false, true}) {
            auto rows = desk.rows();
            EXPECT_EQ(rows["a"]["bonus"], 20) << rules;
            EXPECT_EQ(rows["a"]["efficient"], 0);
            EXPECT_EQ(rows["b"]["bonus"], 16);
            EXPECT_EQ(rows["c"]["bonus"], 6.3); // 20 × 0.625 × 0.5, halfway between the thresholds
            EXPECT_EQ(rows["d"]["bonus"], 0);
            EXPECT_EQ(desk.espgrade({"freeze"}).status, is_frozen ? 2 : 0);
        }
        EXPECT_THAT(desk.must({"report", "c"}).out, HasSubstr("0.500"));
    }
}

TEST(SpeedPoints, TheFastestTakesThePlaceOfAFullSpeedThatNobodyReaches) {
    const Desk desk;
    desk.write("course.toml", "efficient = { full_speed = 3000 }");
    add_judged(desk, "a", timed_result(desk, 300));
    add_judged(desk, "b", timed_result(desk, 250));
    auto rows = desk.rows();
    EXPECT_EQ(rows["a"]["bonus"], 20);
    EXPECT_EQ(rows["b"]["bonus"], 8.3); // 20 × 250 / 300 × 0.5, halfway between 200 and 300
}

TEST(SpeedPoints, AFreezeBeforeTheBonusDeadlineNeedsForce) {
    const Desk desk;
    desk.write("course.toml", "bonus = { deadline = 2099-05-09 }");
    add_judged(desk, "a", timed_result(desk, 900), 0);
    const Output refused = desk.espgrade({"freeze"});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, AllOf(HasSubstr("2099-05-09"), HasSubstr("--force")));
    EXPECT_THAT(desk.must({"freeze", "--force"}).out, HasSubstr("the ranking is final"));
}

TEST(SpeedPoints, APartWorthNothingIsNeitherShownNorAwaited) {
    const Desk desk;
    desk.write("course.toml", "working = { points = 100 }\nefficient = { points = 0 }\nbonus = { "
                              "points = 0 }\nexam = { points = 0 }");
    Result emulated = timed_result(desk, 1, "CUDA emulator");
    emulated.machine.target = Target::emulated;
    emulated.timing.clear();
    add_judged(desk, "emulated", emulated);
    add_judged(desk, "timed", timed_result(desk, 100));
    for (const char* student : {"emulated", "timed"}) {
        EXPECT_THAT(desk.must({"report", student}).out,
                    AllOf(HasSubstr("100.0 of 100"), Not(HasSubstr(" of 0 "))));
        EXPECT_EQ(desk.rows()[student]["total"], 100);
    }
    EXPECT_EQ(desk.rows()["timed"]["grade"], "A");
    desk.write("course.toml", "");
    EXPECT_THAT(desk.must({"report", "timed"}).out,
                AllOf(HasSubstr("full at 750"), Not(HasSubstr("colloquium"))));
}

TEST(SpeedPoints, ThresholdsComeFromTheTaskOnlyThroughInit) {
    const Desk desk;
    for (const std::string& name : built_in_task_names()) {
        for (const auto& [track, settings] : built_in_task(name)->tracks) {
            const std::string folder = name + std::string(name_of(track));
            desk.must({"init", folder, "--task", name, "--track", std::string(name_of(track))});
            const Threshold copied = read_assignment(desk / folder).rubric.threshold;
            EXPECT_EQ(copied.zero_share, settings.threshold.zero_share) << folder;
            EXPECT_EQ(copied.full_share, settings.threshold.full_share) << folder;
            EXPECT_EQ(copied.full_share == 0.75 && copied.zero_share == 0.5, name == "coulomb")
                << folder;
        }
    }
    desk.write("course.toml", "task = 'savings'");
    EXPECT_EQ(read_assignment(desk / "").rubric.threshold.zero_share, 0.5);
}

TEST(ClassThresholds, AreRemarkedOnWhenNobodyReachesThem) {
    const TaskDesk desk;
    desk.write("s1.cpp", desk.read("scaled/samples/right.cpp"));
    desk.write_course("efficient = { full_speed = 100000 }");
    EXPECT_THAT(desk.must({"grade", "s1.cpp"}).err, HasSubstr("Nobody earns any of the 25"));
    desk.write_course("efficient = { full_speed = 0.001 }");
    EXPECT_THAT(desk.must({"grade"}).err, Not(HasSubstr("Nobody earns")));
    desk.edit("scaled/task.toml", "[cpu]\n", "[cpu]\nzero_share = 0\nfull_share = 0.001\n");
    EXPECT_THAT(desk.espgrade({"task", "verify", "scaled"}).out,
                testing::ContainsRegex("right.cpp: accepted, at [0-9.]+% of the yardstick's speed, "
                                       "which[ \n]+earns[ \n]+25.0"));
}

TEST(Hangs, CostTheWorkingPointsWhileSlowCodeKeepsThem) {
    const TaskDesk desk;
    desk.edit("scaled/task.toml", "400_000", "3_200_000");
    desk.write_course("limits = { large_case_seconds = 1 }");
    for (const auto& [student, start] :
         {std::pair("hangs", "while (n > 1500000) usleep(1000);"),
          {"hangs-on-one-size", "while (n == 3200000) usleep(1000);"},
          {"slow", "usleep(n / 2);"},
          {"quadratic", "usleep(1e-6 * n * n / 2);"}}) {
        desk.write(fmt::format("class/{}.cpp", student),
                   fmt::format("#include <unistd.h>\nvoid scaledSum(float s, const float* x, "
                               "float* y, int n) {{ {}"
                               "for (int i = 0; i < n; ++i) y[i] += s * x[i]; }}",
                               start));
    }
    desk.must({"grade", "class"});
    for (const auto& [student, row] : desk.rows()) {
        const bool hangs = student.starts_with("hangs");
        EXPECT_EQ(row["verdict"], hangs ? "time_limit" : "accepted") << student;
        EXPECT_EQ(row["total"], hangs ? 0 : 25) << student;
    }
    desk.must({"report", "hangs", "--html", "page.html"});
    EXPECT_THAT(desk.read("page.html"), HasSubstr("The code hangs, and is not just slow"));
    EXPECT_EQ(
        desk.espgrade({"check", "class/hangs.cpp", "--case", "timed", "--json"}).json()["verdict"],
        "time_limit");
}

} // namespace
} // namespace espgrade::test
