// Rosters, exams and overrides: what contradicts is said, and what was imported can be withdrawn.
#include "harness/support/text.hpp"
#include "tests/support/made_up_class.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

class Records : public testing::Test {
protected:
    Records() { desk.write("course.toml", ""); }

    // NOLINTNEXTLINE(modernize-use-nodiscard): most callers need only its effect.
    Output read(const std::string& command, const std::string& list) const {
        desk.write(command + ".csv", list);
        return desk.must({command, command + ".csv"});
    }
    void withdraw(const std::string& number) const {
        desk.must({"withdraw", number, "--reason", "a mistake"});
    }

    Desk desk;
};

TEST_F(Records, NobodyFailsWhileTheyCanStillPassOnTime) {
    desk.write("course.toml",
               "working = { deadline = 2099-01-01 }\nefficient = { deadline = 2099-02-01 }");
    read("roster", "id,name,completion\n1,Alena,colloquium\n2,Bohumil,colloquium\n3,Cyril,exam\n");
    add_judged(desk, "2", timed_result(desk, 100), 0);
    add_judged(desk, "3", timed_result(desk, 100), 0);
    read("exam", "id,points\n3,5\n");
    auto rows = desk.rows();
    EXPECT_EQ(rows["1"].at("grade"), nullptr);
    EXPECT_EQ(rows["1"]["doubts"], "not_yet_due");
    EXPECT_EQ(rows["2"].at("grade"), nullptr);
    EXPECT_EQ(rows["3"]["grade"], "F"); // Even 50 points would not do.
    const Output exported = desk.must({"export", "--format", "json"});
    EXPECT_EQ(exported.json()["rows"][0].at("points"), nullptr);
    EXPECT_THAT(exported.err, HasSubstr("can still pass on time: 2"));

    add_judged(desk, "3", timed_result(desk, 100), UnixTime{1} << 40); // A slip of the finger.
    EXPECT_EQ(desk.rows()["1"].at("grade"), nullptr);

    desk.write("course.toml", replace_all(desk.read("course.toml"), "2099", "2020"));
    EXPECT_EQ(desk.rows()["1"]["grade"], "fail");
    desk.must({"extend", "2", "efficient", "2099-01-01", "--reason", "illness"});
    EXPECT_EQ(desk.rows()["2"].at("grade"), nullptr);
}

TEST_F(Records, AnExamIsTakenBackByWithdrawingItsImport) {
    read("roster", "id\n1\n");
    read("exam", "id,points\n1,12\n");
    read("exam", "id,points\n1,12\n");
    EXPECT_THAT(read("exam", "id,points\n1,-\n").err, HasSubstr("withdraw its import"));
    EXPECT_THAT(
        desk.must({"decisions"}).out,
        testing::ContainsRegex(
            "decision 100002, .*: exam import of 1 row from exam.csv\n  Made by [^\n]+\n$"));
    withdraw("100002");
    EXPECT_EQ(desk.rows()["1"].at("exam"), nullptr);
    EXPECT_THAT(desk.must({"report", "1"}).out, testing::Not(HasSubstr("100002")));
    EXPECT_EQ(desk.espgrade({"withdraw", "100002", "--reason", "again"}).status, 2);
    read("exam", "id,points\n1,12\n");
    EXPECT_EQ(desk.rows()["1"]["exam"], 12);
    desk.write("other.csv", "id,points\n1,12\n");
    desk.must({"exam", "other.csv"});
    withdraw("100003");
    EXPECT_EQ(desk.rows()["1"]["exam"], 12);
}

TEST_F(Records, ARosterCanBeWithdrawn) {
    add_judged(desk, "Jan Novak", timed_result(desk, 900));
    read("roster", "id,name\n1,Jan Novak\n2,Eva Malá\n");
    withdraw("100001");
    EXPECT_THAT(desk.rows(), testing::ElementsAre(testing::Key("Jan Novak")));
    read("roster", "id,name\n2,Jan Novak\n1,Eva Malá\n");
    EXPECT_EQ(desk.rows()["2"]["working"], 25);
    read("exam", "name,points\nEva Malá,30\n");
    withdraw("100002");
    read("roster", "id,name\n1,Jan Novak\n2,Eva Malá\n");
    auto rows = desk.rows();
    EXPECT_EQ(rows["2"]["exam"], 30);
    EXPECT_EQ(rows["1"]["exam"], nullptr);
}

TEST_F(Records, WorkOnceMatchedStaysWithItsStudent) {
    add_judged(desk, "Jan Novak", timed_result(desk, 900));
    read("exam", "id,points\nJan Novak,30\n");
    read("roster", "id,name\n1,Jan Novak\n");
    read("roster", "id,name\n2,Jan Novak\n");
    auto rows = desk.rows();
    EXPECT_EQ(rows.size(), 2);
    EXPECT_EQ(rows["1"]["total"], 100);
    EXPECT_EQ(rows["2"]["total"], 0);
}

TEST_F(Records, WorkThatFitsTwoNamesakesLeavesBothProvisional) {
    add_judged(desk, "Jan Novak", timed_result(desk, 900));
    read("roster", "id,name\n1,Jan Novak\n2,Jan Novak\n3,Eva Malá\n");
    auto rows = desk.rows();
    EXPECT_EQ(rows["1"]["doubts"], "unclear");
    EXPECT_EQ(rows["2"]["doubts"], "unclear");
    EXPECT_EQ(rows["3"]["provisional"], false);
    desk.must({"void", "1", "--reason", "a guest"});
    EXPECT_EQ(desk.rows()["1"]["provisional"], false);
}

TEST_F(Records, PointsAboveALoweredMaximumAreNamed) {
    add_judged(desk, "s", timed_result(desk, 900));
    desk.must({"override", "s", "working", "24", "--reason", "appeal"});
    read("exam", "id,points\ns,45\n");
    desk.write("course.toml", "working = { points = 10 }\nexam = { points = 40 }");
    for (const Words& command :
         {Words{"export"}, {"leaderboard"}, {"report", "s"}, {"publish", "site"}}) {
        EXPECT_THAT(
            desk.must(command).err,
            testing::AllOf(
                HasSubstr("decision 1 gives s 24.0 working points, but the maximum is now 10"),
                HasSubstr("45.0 exam points, but the maximum is now 40")));
    }
}

TEST_F(Records, EveryTotalSaysThatTheBonusCannotPass) {
    add_judged(desk, "s", timed_result(desk, 900));
    read("exam", "id,points\ns,14\n");
    desk.must({"publish", "site"});
    const std::string page = "site/private/" + desk.query("SELECT page FROM aliases") + ".html";
    for (const std::string& text : {desk.must({"leaderboard"}).out, desk.must({"report", "s"}).out,
                                    desk.read("site/index.html"), desk.read(page)}) {
        EXPECT_THAT(text,
                    testing::ContainsRegex("does[ \n]+not[ \n]+count[ \n]+towards[ \n]+passing"));
    }
}

TEST_F(Records, ASlowDayCostsNoEfficiencyPoints) {
    add_judged(desk, "a", timed_result(desk, 2700));
    add_judged(desk, "b", timed_result(desk, 2600));
    ASSERT_EQ(
        desk.run({"sqlite3", "espgrade.db", "UPDATE timings SET speed = 3000 WHERE result IS NULL"})
            .status,
        0);
    add_judged(desk, "c", timed_result(desk, 900));
    EXPECT_EQ(desk.rows()["c"]["efficient"], 25);
}

TEST_F(Records, AStudentsPageShowsNoFlagAndTheCourseIsNeverPublished) {
    Result flagged = timed_result(desk, 900);
    flagged.feedback.add(NoteKind::flag, "above_peak", "for the instructor alone");
    add_judged(desk, "s", flagged);
    desk.must({"publish", "site"});
    EXPECT_THAT(desk.read("site/private/" + desk.query("SELECT page FROM aliases") + ".html"),
                testing::Not(HasSubstr("instructor alone")));
    EXPECT_THAT(desk.read("overview.html"), HasSubstr("instructor alone"));
    desk.write(".espgrade-site", "");
    EXPECT_THAT(desk.espgrade({"publish", "."}).err, HasSubstr("holds the course"));
}

TEST_F(Records, PointsThatMoodleWouldSkipAreRefused) {
    add_judged(desk, "Jan Novak", timed_result(desk, 900));
    desk.write("sheet.csv",
               "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Jan Novak,,40\n");
    EXPECT_THAT(desk.espgrade({"export", "--format", "moodle", "--part", "project", "--template",
                               "sheet.csv"})
                    .err,
                HasSubstr("over the assignment's maximum of 40"));
}

TEST_F(Records, NamesStayTextInFoldersAndSpreadsheets) {
    add_judged(desk, "a\x1b[2Jb", timed_result(desk, 900));
    desk.must({"export", "--format", "sources", "--output", "sources"});
    EXPECT_THAT(list_folder(desk / "sources"), testing::ElementsAre(desk / "sources/a_[2Jb"));
    add_judged(desk, "1", timed_result(desk, 800));
    read("roster", "id,nickname\n1,\"x;=F(); \"\"+G\"\n");
    desk.must({"publish", "site", "--names", "nickname"});
    EXPECT_THAT(desk.read("site/ranking.csv"), HasSubstr("\"x;'=F(); \"\"'+G\""));
}

} // namespace
} // namespace espgrade::test
