// Hand-ins by mail, merges, drops, notes and comments.
#include "harness/support/text.hpp"
#include "tests/support/live_course.hpp"
#include "tests/support/made_up_class.hpp"
#include "tests/support/zip.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Not;

class StudentRecords : public testing::Test {
protected:
    StudentRecords() {
        desk.must({"init", "."});
        desk.write("roster.csv",
                   "id,name,email\n1,Jan Vzor,\n2,Eva Malá,\n3,Jan Vzor,jan@example.org\n");
        desk.must({"roster", "roster.csv"});
        add_judged(desk, "1", timed_result(desk, 800));
        add_judged(desk, "2", timed_result(desk, 900));
        add_judged(desk, "3", timed_result(desk, 1000));
    }

    Output decide(const Words& words) {
        return desk.espgrade(words + Words{"--reason", "because"});
    }

    Desk desk;
};

TEST_F(StudentRecords, AMergeMakesOneStudentUntilItIsWithdrawn) {
    desk.must({"publish", "site"});
    const std::string address = first_group(desk.read("addresses.csv"), "^1,.*(private/.*html)");
    EXPECT_EQ(decide({"merge", "3", "1"}).status, 0);
    EXPECT_THAT(desk.rows(), ElementsAre(Key("1"), Key("2")));
    EXPECT_EQ(desk.rows()["1"]["rank"], 1);
    EXPECT_THAT(decide({"merge", "1", "3"}).err,
                HasSubstr("both ids already belong to one student, 1"));
    for (const char* name : {"3", "Jan Vzor", "jan@example.org"}) {
        EXPECT_THAT(desk.must({"report", name}).out,
                    AllOf(HasSubstr("Jan Vzor (1)"), HasSubstr("3 is the same person as 1")));
    }
    desk.must({"publish", "site", "--leave-out", "3"});
    EXPECT_EQ(Json::parse(desk.read("site/ranking.json"))["rows"].size(), 1);
    EXPECT_TRUE(fs::exists(desk / "site" / address));

    desk.must({"roster", "roster.csv"});
    desk.write("exam.csv", "id,name,points\n3,Jan Vzor,40\n");
    desk.must({"exam", "exam.csv"});
    EXPECT_EQ(desk.rows()["1"]["exam"], 40);
    desk.write("form", "1:Vzor, Jan:INF:PV000::zk:x:\n3:Vzor, Jan:INF:PV000::zk:y:\n");
    EXPECT_THAT(
        desk.must({"export", "--format", "is", "--part", "project", "--template", "form"}).out,
        AllOf(HasSubstr("x:*50"), HasSubstr("y:*50")));

    decide({"withdraw", "1"});
    auto rows = desk.rows();
    EXPECT_EQ(rows["1"]["rank"], 3);
    EXPECT_EQ(rows["1"]["exam"], nullptr);
    EXPECT_EQ(rows["3"]["exam"], 40);
    EXPECT_THAT(desk.must({"report", "1"}).out, Not(HasSubstr("because")));
}

TEST_F(StudentRecords, AMergeGivesAStrangersWorkToAStudent) {
    add_judged(desk, "anon_Qw7Rt", timed_result(desk, 2000));
    EXPECT_THAT(decide({"merge", "2", "anon_Qw7Rt"}).err, HasSubstr("name them last"));
    decide({"merge", "anon_Qw7Rt", "Eva Malá"});
    EXPECT_EQ(desk.rows().size(), 3);
    EXPECT_EQ(desk.rows()["2"]["rank"], 1);
    desk.must({"freeze"});
    decide({"withdraw", "1"});
    auto rows = desk.rows();
    EXPECT_EQ(rows["anon_Qw7Rt"]["rank"], 1);
    EXPECT_EQ(rows["2"]["measured_speed"], 900);
    EXPECT_EQ(rows["3"]["rank"], 2);
}

TEST_F(StudentRecords, ADroppedStudentIsNowhereUntilItIsWithdrawn) {
    EXPECT_THAT(decide({"drop", "3"}).out, HasSubstr("2: bonus 18.0 → 20.0"));
    EXPECT_THAT(desk.rows(), ElementsAre(Key("1"), Key("2")));
    EXPECT_THAT(desk.espgrade({"report", "3"}).err, HasSubstr("withdraw decision 1"));
    desk.must({"roster", "roster.csv"});
    desk.must({"publish", "site", "--leave-out", "3"});
    EXPECT_EQ(list_folder(desk / "site/private").size(), 3);
    EXPECT_THAT(desk.must({"export"}).out + desk.must({"token", "--all"}).out,
                Not(HasSubstr("jan@example.org")));
    decide({"withdraw", "1"});
    EXPECT_EQ(desk.rows()["3"]["rank"], 1);
}

TEST_F(StudentRecords, OnlyCommentsInForceReachTheStudent) {
    desk.must({"note", "2", "secret suspicion"});
    desk.must({"note", "2", "secret slip", "--reason", "secret reason"});
    desk.must({"comment", "2", "Try <b>tiles</b>.\nAsk \x1b[2J us."});
    desk.must({"comment", "2", "secret, and meant for another"});
    desk.must({"withdraw", "2", "--reason", "secret mistake"});
    desk.must({"withdraw", "4", "--reason", "secret mistake"});
    EXPECT_EQ(desk.espgrade({"note", "2", " "}).status, 2);
    desk.must({"publish", "site"});
    const std::string report = desk.must({"report", "2", "--html", "eva.html"}).out;
    EXPECT_THAT(report, AllOf(HasSubstr("secret suspicion"), HasSubstr("Try <b>"),
                              Not(HasSubstr("\x1b")), Not(HasSubstr("slip"))));
    const std::string page = first_group(desk.read("addresses.csv"), "^2,.*private/(.*html)");
    for (const std::string& file : {"site/private/" + page, std::string("eva.html")}) {
        EXPECT_THAT(desk.read(file), AllOf(HasSubstr("Try &lt;b&gt;tiles"),
                                           Not(testing::ContainsRegex("secret[ ,]"))));
    }
    EXPECT_THAT(desk.read("overview.html"), HasSubstr("secret suspicion"));
    EXPECT_THAT(desk.read("overview-students/" + page), HasSubstr("secret suspicion"));
}

TEST(HandInsByMail, CountForTheNamedStudentUntilTheyAreWithdrawn) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu", "working = { deadline = 2020-03-21 }"));
    desk.write("roster.csv", "id,name\n1001,Jan Vzor\n1002,Eva Malá\n");
    desk.must({"roster", "roster.csv"});
    desk.write("1002_fixed.cpp", cpu_solution("", "#include \"util.h\""));
    desk.write("util.h", "");
    const Words mail{"grade",    "1002_fixed.cpp", "util.h",         "--student",
                     "Jan Vzor", "--reason",       "Moodle was down"};
    const Words time{"--submitted-at", "2020-03-22 10:00"};
    EXPECT_THAT(desk.espgrade(mail).err, HasSubstr("--submitted-at"));
    EXPECT_THAT(desk.espgrade(Words{"grade", "1002_fixed.cpp", "--student", "1003"} + time).err,
                HasSubstr("no student '1003'"));
    desk.write("empty.zip", zip_of({{"notes.txt", ""}}));
    EXPECT_THAT(desk.espgrade(Words{"grade", "empty.zip", "--student", "1001"} + time).err,
                HasSubstr("there is no kernel.cpp"));
    desk.must(mail + time);
    desk.must(mail + time);
    EXPECT_EQ(desk.query("SELECT count(*) FROM decisions"), "1");
    EXPECT_EQ(desk.rows()["1001"]["working"], 23);
    EXPECT_EQ(desk.rows()["1002"]["verdict"], "missing");
    EXPECT_THAT(desk.must({"report", "1001"}).out, HasSubstr("Moodle was down"));
    desk.must({"withdraw", "1", "--reason", "wrong day"});
    EXPECT_EQ(desk.rows()["1001"]["verdict"], "missing");
    const Output again = desk.must(mail + Words{"--submitted-at", "2020-03-23 10:00"});
    EXPECT_THAT(again.out, HasSubstr("1001: working 0.0 → 21.0"));
    EXPECT_THAT(again.err, Not(HasSubstr("void")));
    EXPECT_EQ(desk.rows()["1001"]["working"], 21);
}

TEST(HandInsMarkedLate, AreListedWithTheCommandThatSettlesThem) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu", "working = { deadline = 2099-03-21 }"));
    desk.write("class/vzorjan_LATE_55_1_kernel.cpp", cpu_solution());
    desk.write("class/malaeva_56_2_kernel.cpp", cpu_solution());
    const std::string listed = "submission 2 of vzorjan_55 may be late, and its time is unknown. "
                               "To settle it: espgrade grade --submission 2 --submitted-at";
    EXPECT_THAT(desk.must({"grade", "class"}).err, HasSubstr(listed));
    const Output exported = desk.must({"export", "--part", "working"});
    EXPECT_THAT(exported.err, HasSubstr(listed));
    EXPECT_THAT(exported.out,
                AllOf(HasSubstr("malaeva_56,,,25.0"), HasSubstr("vzorjan_55,,,,true")));
    EXPECT_EQ(desk.espgrade({"freeze"}).status, 2);
    EXPECT_THAT(desk.must({"grade", "--submission", "2", "--submitted-at", "2099-03-23 08:00"}).err,
                Not(HasSubstr("unknown")));
    desk.must({"grade", "class"});
    EXPECT_EQ(desk.rows()["vzorjan_55"]["working"], 21);
    desk.must({"withdraw", "1", "--reason", "a slip"});
    EXPECT_THAT(desk.must({"leaderboard"}).err, HasSubstr(listed));
}

TEST(LiveRecords, FollowTeamsMergesAndDrops) {
    LiveCourse course{tiny_course("cpu")};
    course.write("roster.csv", "id,team\ns1,Owls\ns2,Owls\nold,\ngone,\n");
    course.must({"roster", "roster.csv"});
    const std::string old = course.token_of({"old"});
    const std::string gone = course.token_of({"gone"});
    const std::string teammate = course.token_of({"s2"});
    course.must({"merge", "old", "s1", "--reason", "one person"});
    course.must({"drop", "gone", "--reason", "left"});
    course.must({"note", "s2", "secret suspicion"});
    course.must({"comment", "s2", "Well done."});
    course.start();
    EXPECT_EQ(course.upload(gone, cpu_solution()).status, HttpStatus::forbidden);
    EXPECT_EQ(
        course.result_of(course.upload(old, cpu_solution("int by_the_team;")), old)["student"],
        "s1");
    EXPECT_THAT(course.as(teammate, {"status"}).out,
                AllOf(HasSubstr("25.0 of 25"), HasSubstr("by s1"), HasSubstr("Well done."),
                      Not(HasSubstr("suspicion"))));
    EXPECT_THAT(
        *course.browse("/?assignment=project", course.log_in(teammate)).body,
        AllOf(HasSubstr("by_the_team"), HasSubstr("Well done."), Not(HasSubstr("suspicion"))));
    EXPECT_THAT(
        *course.browse("/student?id=s2", course.log_in(course.token_of({"--staff", "t"}))).body,
        HasSubstr("secret suspicion"));
}

} // namespace
} // namespace espgrade::test
