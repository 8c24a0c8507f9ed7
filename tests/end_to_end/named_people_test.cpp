// A decision or an import changes only the people whom it names, says whose points it changes, and
// leaves nothing behind once it is withdrawn.
#include "tests/support/made_up_class.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class NamedPeople : public testing::Test {
protected:
    NamedPeople() { desk.write("course.toml", ""); }

    Output read(const char* command, const std::string& list) {
        desk.write("list.csv", list);
        return desk.must({command, "list.csv"});
    }
    Output decide(const Words& words) { return desk.must(words + Words{"--reason", "because"}); }
    void hand_in(const std::string& student, double speed) {
        add_judged(desk, student, timed_result(desk, speed));
    }
    /// In the order of the students' ids.
    std::string column(const char* field) {
        Json cells = Json::array();
        for (const auto& [student, row] : desk.rows()) {
            cells.push_back(row.at(field));
        }
        return cells.dump();
    }

    Desk desk;
};

TEST_F(NamedPeople, ShareNothingThroughAPlaceholder) {
    read("roster", "id,team\n1,Owls\n2,Owls\n3,TBD\n4,TBD\n5,TBD\n");
    hand_in("3", 1000);
    EXPECT_EQ(column("total"), "[0.0,0.0,70.0,0.0,0.0]");
}

TEST_F(NamedPeople, AreToldOfAPlaceholderThatAnEarlierReleaseStored) {
    Store(desk / "espgrade.db")
        .add_people({{.student = "1", .team = "TBD"}, {.student = "2", .team = "TBD"}}, "old.csv",
                    0);
    EXPECT_THAT(desk.must({"leaderboard"}).err, HasSubstr("team 'TBD' share their points"));
}

TEST_F(NamedPeople, CanLeaveATeamAfterAMerge) {
    read("roster", "id,team\n1,Owls\n2,Owls\nb2,Owls\n");
    decide({"merge", "b2", "2"});
    for (const char* list : {"id,team\n2,\n", "id,team\n1,Owls\n2,\nb2,Owls\n"}) {
        read("roster", list);
        hand_in("2", 1000);
        hand_in("b2", 1000);
        EXPECT_EQ(column("working"), "[0.0,25.0]");
    }
}

TEST_F(NamedPeople, KeepTheirTeamsWorkWhenATeammateIsMerged) {
    read("roster", "id,team\n1,Owls\n2,Owls\n3,Cats\n4,Cats\n5,\n");
    hand_in("1", 1000);
    hand_in("5", 500);
    desk.must({"freeze"});
    const Output merged = decide({"merge", "1", "3"});
    EXPECT_THAT(merged.out, AllOf(HasSubstr("3: working 0.0 → 25.0"),
                                  HasSubstr("1: is no longer listed, and had working 25.0")));
    EXPECT_THAT(merged.err, HasSubstr("1 leaves team Owls"));
    decide({"merge", "5", "4"});
    EXPECT_EQ(column("measured_speed"), "[1000.0,1000.0,500.0]");
    EXPECT_EQ(column("total"), "[70.0,70.0,25.0]");
    hand_in("1", 2000);
    EXPECT_EQ(column("submission"), "[1,3,3]");
}

TEST_F(NamedPeople, GetTheirDecisionsBackWhenAMergeIsWithdrawn) {
    read("roster", "id,name\n1,Jan Novak\n2,Jana Novakova\n3,Eva Mala\n");
    decide({"merge", "1", "2"});
    decide({"override", "Jan Novak", "efficient", "7"});
    decide({"merge", "3", "1"});
    desk.must({"comment", "1", "For Jan"});
    read("exam", "id,points\n1,44\n");
    EXPECT_THAT(decide({"withdraw", "1"}).out,
                AllOf(HasSubstr("2: efficient 7.0 → 0.0"), HasSubstr("1: is now listed")));
    EXPECT_EQ(column("student"), R"(["1","2"])");
    EXPECT_EQ(column("total"), "[51.0,0.0]");
    EXPECT_THAT(desk.must({"report", "2"}).out,
                AllOf(Not(HasSubstr("For Jan")), Not(HasSubstr("same person"))));
}

TEST_F(NamedPeople, AreListedByEveryImportThatChangesTheirPoints) {
    read("roster", "id\n1\n2\n");
    hand_in("1", 1000);
    EXPECT_THAT(read("roster", "id,team\n1,Owls\n2,Owls\n").out,
                HasSubstr("2: working 0.0 → 25.0, efficient 0.0 → 25.0, bonus 0.0 → 20.0"));
    EXPECT_THAT(read("exam", "id,points\n1,30\n").out, HasSubstr("1: exam ? → 30.0"));
    EXPECT_THAT(read("roster", "id,completion\n1,colloquium\n").out,
                HasSubstr("1: total 100.0 → 70.0"));
    EXPECT_THAT(decide({"drop", "2"}).out,
                HasSubstr("2: is no longer listed, and had working 25.0"));
}

TEST_F(NamedPeople, AreNamedWhenAListHasThemAfterADrop) {
    read("roster", "id\n1\n2\n");
    decide({"drop", "2"});
    const auto names_the_drop = AllOf(HasSubstr("2 was dropped"), HasSubstr("withdraw decision 1"));
    EXPECT_THAT(read("roster", "id\n1\n2\n").err, names_the_drop);
    EXPECT_THAT(read("exam", "id,points\n1,30\n2,45\n").err, names_the_drop);
    desk.write("form", "1:Vzor, Jan:INF:PV000::zk:x:\n2:Vzor, Eva:INF:PV000::zk:y:\n");
    EXPECT_THAT(desk.must({"export", "--format", "is", "--template", "form"}).err, names_the_drop);
}

TEST(WrongRoster, LeavesWorkExamsAndDecisionsWithThePeopleWhoWereNamed) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    desk.write("wrong.csv", "id,name\n1002,Ann Ash\n1001,Bob Birch\n");
    desk.must({"roster", "wrong.csv"});
    desk.write("class/Ann Ash/kernel.cpp", cpu_solution());
    desk.write("class/1002/kernel.cpp", "not Ann's");
    desk.must({"grade", "class/Ann Ash"});
    desk.must({"grade", "class/1002"});
    desk.write("exam.csv", "name,points\nAnn Ash,40\n");
    desk.must({"exam", "exam.csv"});
    desk.must({"override", "Bob Birch", "efficient", "3", "--reason", "appeal"});
    desk.must({"freeze"});
    desk.must({"withdraw", "100001", "--reason", "sorted one column"});
    desk.write("right.csv", "id,name\n1001,Ann Ash\n1002,Bob Birch\n");
    desk.must({"roster", "right.csv"});
    auto rows = desk.rows();
    ASSERT_EQ(rows.size(), 2);
    EXPECT_EQ(rows["1001"]["rank"], 1);
    EXPECT_EQ(rows["1001"]["exam"], 40);
    EXPECT_EQ(rows["1002"]["verdict"], "compile_error");
    EXPECT_EQ(rows["1002"]["total"], 3);
}

TEST(SameFileAgain, CountsForANewTeamOnlyFromItsNewTime) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu", "working = { deadline = 2020-03-21 }"));
    desk.write("alone.csv", "id,team\n1,\n2,\n");
    desk.write("team.csv", "id,team\n1,Owls\n2,Owls\n");
    desk.write("class/1/kernel.cpp", cpu_solution());
    const Words first_round{"grade", "class", "--submitted-at", "2020-03-20"};
    desk.must({"roster", "alone.csv"});
    desk.must(first_round);
    desk.must({"roster", "team.csv"});
    EXPECT_THAT(desk.must(first_round).err, HasSubstr("from before they joined team Owls"));
    EXPECT_EQ(desk.rows()["2"]["verdict"], "missing");
    for (int times = 0; times < 2; ++times) {
        desk.must({"grade", "class", "--submitted-at", "2020-03-23"});
        desk.must(first_round);
    }
    EXPECT_EQ(desk.query("SELECT count(*) FROM submissions"), "2");
    EXPECT_EQ(desk.rows()["1"]["working"], 25);
    EXPECT_EQ(desk.rows()["2"]["working"], 21);
}

} // namespace
} // namespace espgrade::test
