// How a student's slip days are spent on late work in several assignments.
#include "harness/course/course_file.hpp"
#include "tests/support/made_up_class.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

class SlipDays : public testing::Test {
protected:
    SlipDays() {
        desk.write("course.toml", "late = { slip_days = 3, percent_per_day = 10 }");
        desk.write("assignments/first.toml", "deadline = 1970-01-10");
        desk.write("assignments/second.toml", std::string(ten_point_lab) + "deadline = 1970-01-20");
    }

    /// The slip days in each assignment, and the second one's points.
    [[nodiscard]] std::string outcome() const {
        const Json row = desk.rows()["ann"];
        return fmt::format("{} {} {}", row["slip_days"]["first"].dump(),
                           row["slip_days"]["second"].dump(), row["assignments"]["second"].dump());
    }

    Desk desk;
};

TEST_F(SlipDays, GoToTheEarlierDeadlineAndComeBackWithAnExtension) {
    add_right(desk, "second", "ann", "1970-01-23");
    EXPECT_EQ(outcome(), "0 3 10.0");
    add_right(desk, "first", "ann", "1970-01-12");
    EXPECT_EQ(outcome(), "2 1 8.0");
    EXPECT_THAT(desk.must({"report", "ann"}).out, HasSubstr("Used: 2 for first, 1 for second."));
    EXPECT_THAT(desk.must({"report", "ann", "--assignment", "second"}).out,
                HasSubstr("It was 3 days late. Slip days cover"));
    for (const char* part : {"working", "efficient"}) {
        desk.must({"extend", "ann", part, "1970-01-11", "--assignment", "first", "--reason", "x"});
    }
    EXPECT_EQ(outcome(), "1 2 9.0");
}

TEST_F(SlipDays, AreCarriedFromTableToTableWhenTheWholeCourseIsGraded) {
    add_right(desk, "first", "ann", "1970-01-12");
    add_right(desk, "second", "ann", "1970-01-23");
    const std::string second = desk.espgrade({"grade", "--emulate", "--assignment", "second"}).out;
    EXPECT_THAT(second, HasSubstr(" 8.0"));
    EXPECT_THAT(desk.espgrade({"grade", "--emulate"}).out, testing::EndsWith(second));
}

TEST_F(SlipDays, AreNotSpentWhereTheyGainNothing) {
    add_right(desk, "first", "ann", "1970-01-09");
    add_right(desk, "first", "ann", "1970-01-12", 2000);
    add_judged_in(desk, "second", "ann",
                  {Verdict::compile_error, "", timed_result(desk, 1, "Test GPU", "second").machine},
                  parse_time("1970-01-21", {}));
    EXPECT_EQ(outcome(), "0 0 0.0");
    EXPECT_EQ(desk.rows({"--assignment", "first"})["ann"]["speed"], 1000);
}

TEST_F(SlipDays, AreNotSpentOnAnAssignmentWithoutWeight) {
    desk.write("assignments/first.toml", "deadline = 1970-01-10\nweight = 0");
    add_right(desk, "first", "ann", "1970-01-13");
    add_right(desk, "second", "ann", "1970-01-23");
    EXPECT_EQ(outcome(), "0 3 10.0");
}

TEST_F(SlipDays, KeepTheGradeOpenWhileTheyWouldCoverAHandIn) {
    desk.write("course.toml", "late.slip_days = 3\ngrades = { A = 55, F = 0 }");
    add_right(desk, "first", "ann", "1970-01-09");
    const auto grade_after = [&](int hours) {
        desk.write("assignments/second.toml",
                   fmt::format("{}deadline = '{}'", ten_point_lab,
                               Calendar().text(unix_now() - UnixTime{3600} * hours)));
        return desk.rows()["ann"]["grade"];
    };
    EXPECT_EQ(grade_after(70), nullptr);
    EXPECT_EQ(grade_after(74), "F");
}

TEST_F(SlipDays, HaveALimitInAnAssignmentWithItsOwnPolicy) {
    desk.write("assignments/second.toml",
               std::string(ten_point_lab) +
                   "deadline = 1970-01-20\nlate = { slip_days = 1, points_per_day = 3 }");
    add_right(desk, "second", "ann", "1970-01-23");
    EXPECT_EQ(outcome(), "0 1 4.0");
}

TEST_F(SlipDays, AreProvisionalWhileAnEarlierAssignmentMayTakeThem) {
    add_right(desk, "second", "ann", "1970-01-23");
    add_judged_in(desk, "first", "ann", {Verdict::needs_gpu, "", {Target::emulated}},
                  parse_time("1970-01-12", {}));
    EXPECT_EQ(desk.rows({"--assignment", "second"})["ann"]["doubts"], "slip_days");
}

} // namespace
} // namespace espgrade::test
