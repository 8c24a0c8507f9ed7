// The marks that staff give for a manual part with the `mark` command.
#include "tests/support/made_up_class.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

class Marks : public testing::Test {
protected:
    Marks() {
        desk.write("course.toml", "parts = [{ name = 'speed', kind = 'correct', points = 8 }, { "
                                  "name = '=<i>report', kind = 'manual', points = 4 }]");
        add_judged(desk, "ann", timed_result(desk, 900));
        add_judged(desk, "bob", timed_result(desk, 900));
    }

    Json mark_of(const char* student) const { return desk.rows()[student]["parts"][part]; }

    const std::string part = "=<i>report";
    Desk desk;
};

TEST_F(Marks, AreUnknownUntilGivenAndCanBeWithdrawn) {
    EXPECT_EQ(mark_of("ann"), nullptr);
    EXPECT_EQ(desk.rows()["ann"]["doubts"], "unmarked");
    EXPECT_EQ(
        desk.must({"export", "--part", "speed", "--format", "json"}).json()["rows"][0]["points"],
        8);
    desk.must({"freeze"});
    EXPECT_THAT(desk.must({"mark", "ann", part, "3"}).err, HasSubstr("1 student still to mark"));
    desk.write("marks.csv", "id,points,=<i>report\nann,9,3.5\nbob,9,\n");
    for (int twice = 0; twice < 2; ++twice) {
        desk.must({"mark", "--file", "marks.csv", "--part", part});
    }
    EXPECT_EQ(desk.rows()["ann"]["total"], 11.5);
    EXPECT_EQ(mark_of("bob"), nullptr);
    desk.must({"withdraw", "100002", "--reason", "x"});
    EXPECT_EQ(mark_of("ann"), 3);
    desk.write("marks.csv", "id,points,comment\r\nbob,1,\"Too\r\nshort\"\r\n");
    desk.must({"mark", "--file", "marks.csv", "--part", part});
    EXPECT_THAT(desk.must({"report", "bob"}).out, HasSubstr("Marked by staff: Too short"));
}

TEST_F(Marks, ThatAreWrongAreRefusedWhole) {
    desk.write("marks.csv", "id,points\nann,3\nbob,5\n");
    for (const auto& [arguments, cause] :
         {std::pair(Words{"--file", "marks.csv", "--part", part}, "from 0 to 4"),
          {{"ann", part, "nan"}, "from 0 to 4"},
          {{"ann", "speed", "1"}, "override"},
          {{"ann", "essay", "1"}, "There are: speed"},
          {{"eve", part, "1"}, "no student"},
          {{"ann"}, "STUDENT PART POINTS"}}) {
        const Output output = desk.espgrade(Words{"mark"} + arguments);
        EXPECT_EQ(output.status, 2) << cause;
        EXPECT_THAT(output.err, HasSubstr(cause));
    }
    EXPECT_EQ(desk.query("SELECT count(*) FROM marks"), "0");
}

TEST_F(Marks, HavePartsWhoseNamesStayTextAndHideNoField) {
    EXPECT_EQ(desk.rows()["ann"]["speed"], 900);
    EXPECT_EQ(desk.rows()["ann"]["parts"]["speed"], 8);
    EXPECT_THAT(desk.must({"leaderboard", "--format", "csv"}).out,
                HasSubstr(",speed_points,'=<i>report,total,"));
    desk.must({"publish", "site"});
    EXPECT_EQ(
        desk.run({"grep", "-rl", "<i>report", "site", "overview.html", "overview-students"}).out,
        "");
}

} // namespace
} // namespace espgrade::test
