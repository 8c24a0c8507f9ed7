#include "harness/support/text.hpp"
#include "tests/support/made_up_class.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Teams : public testing::Test {
protected:
    Teams() {
        desk.write("course.toml", "bonus = { deadline = 2020-01-10, rule = 'rank' }");
        enrol("id,name,team\na1,Alena,Owls\na2,Adam,owls\na3,Anna,Owls\nb1,Bára,Bats\nb2,Bořek,"
              "Bats\nsolo,Sam,-\nslow,Sára,\n");
        hand_in("a2", 1200);
        hand_in("b1", 1100);
        hand_in("solo", 1000);
        hand_in("slow", 100);
    }

    Output enrol(const std::string& list) {
        desk.write("roster.csv", list);
        return desk.must({"roster", "roster.csv"});
    }
    void hand_in(const std::string& student, double speed, UnixTime time = 0) {
        add_judged(desk, student, timed_result(desk, speed), time);
    }
    void decide(const Words& words) {
        desk.must(words + Words{"--reason", "private-" + words.front()});
    }
    /// Of a1, a2, a3, b1, b2, slow and solo.
    std::string column(const char* field) {
        Json cells = Json::array();
        for (const auto& [student, row] : desk.rows()) {
            cells.push_back(row.at(field));
        }
        return cells.dump();
    }
    Json published(const Words& options) {
        desk.must(Words{"publish", "site"} + options);
        return Json::parse(desk.read("site/ranking.json"))["rows"];
    }

    static constexpr UnixTime after_the_deadline = 1'600'000'000;
    Desk desk;
};

TEST_F(Teams, AreOneEntrantEach) {
    EXPECT_EQ(column("rank"), "[1,1,1,2,2,4,3]");
    // Three entrants are above the mean, so the rank rule gives 20, 10.5 and 1.
    EXPECT_EQ(column("bonus"), "[20.0,20.0,20.0,10.5,10.5,0.0,1.0]");
    hand_in("b2", 1300);
    EXPECT_EQ(column("rank"), "[2,2,2,1,1,4,3]");
    const Json rows = published({"--names", "real"});
    ASSERT_EQ(rows.size(), 4);
    EXPECT_EQ(rows[0]["name"], "Bats");
    EXPECT_THAT(desk.read("site/index.html"), Not(HasSubstr("1= ")));
    EXPECT_THAT(published({"--names", "nickname"}).dump(), Not(HasSubstr("Bats")));
    EXPECT_EQ(published({"--leave-out", "b2"}).size(), 3);
    desk.must({"export", "--format", "sources", "--output", "sources"});
    EXPECT_EQ(list_folder(desk / "sources").size(), 4);
}

TEST_F(Teams, LeaveExamsAndDecisionsPersonal) {
    desk.write("exam.csv", "id,points\na1,43.7\n");
    desk.must({"exam", "exam.csv"});
    decide({"override", "a1", "bonus", "7.3"});
    decide({"extend", "a1", "bonus", "2030-01-01"});
    decide({"exclude", "a3"});
    desk.must({"comment", "a1", "for Alena alone"});
    hand_in("a2", 5000);
    decide({"void", "5"});
    EXPECT_EQ(column("exam"), "[43.7,null,null,null,null,null,null]");
    EXPECT_EQ(column("bonus"), "[7.3,20.0,0.0,10.5,10.5,0.0,1.0]");
    EXPECT_EQ(published({})[0]["bonus"], 20);
    desk.must({"report", "a3", "--html", "a3.html"});
    const std::string page = desk.read("a3.html");
    EXPECT_THAT(page, AllOf(HasSubstr("with Alena, Adam"), HasSubstr("by Adam"),
                            HasSubstr("submission 5 of a2 is void"), HasSubstr("private-exclude")));
    for (const char* secret : {"43.7", "7.3 ", ">7.3", "2030-01-01", "private-override",
                               "private-extend", "private-void", "for Alena"}) {
        EXPECT_THAT(page, Not(HasSubstr(secret)));
    }
}

TEST_F(Teams, ShareALateHandInOnlyWithTheMemberWhoHasAnExtension) {
    hand_in("b1", 2000, after_the_deadline);
    EXPECT_EQ(column("rank"), "[1,1,1,2,2,4,3]");
    decide({"extend", "b2", "bonus", "2030-01-01"});
    EXPECT_EQ(column("rank"), "[2,2,2,3,1,4,3]");
    EXPECT_EQ(published({}).size(), 4);
}

TEST_F(Teams, KeepWhatWasHandedInWhenAMemberMoves) {
    EXPECT_THAT(enrol("id,team\na3,Bats\nslow,Bats\n").err,
                HasSubstr("a3 now works in team Bats, not in team Owls"));
    EXPECT_EQ(column("measured_speed"), "[1200.0,1200.0,1200.0,1100.0,1100.0,100.0,1000.0]");
    hand_in("a1", 1250);
    hand_in("b1", 1300);
    EXPECT_EQ(column("measured_speed"), "[1250.0,1250.0,1300.0,1300.0,1300.0,1300.0,1000.0]");
    EXPECT_EQ(column("rank"), "[2,2,1,1,1,1,3]");
    decide({"withdraw", "100002"});
    EXPECT_EQ(column("rank"), "[2,2,2,1,1,4,3]");
}

TEST_F(Teams, RankAFormerMemberBelowTheirFasterWork) {
    desk.write("course.toml", "");
    enrol("id,team\na3,\n");
    hand_in("a1", 2400);
    EXPECT_EQ(desk.rows()["a3"]["rank"], 2);
    EXPECT_EQ(desk.rows()["a3"]["bonus"], 10);
}

TEST_F(Teams, WarnOfAHandInFromBeforeAChange) {
    desk.write("class/a1.cu", "void coulomb() {}");
    const Words grade{"grade", "class", "--dry-run", "--submitted-at", "2020-01-01"};
    EXPECT_EQ(desk.must(grade).err, "");
    enrol("id,team\na3,Bats\n");
    EXPECT_THAT(desk.must(grade).err, HasSubstr("a1: this hand-in is from before their team "
                                                "changed, but counts for the team as it is now"));
}

TEST_F(Teams, CountForWorkThatCameBeforeAnyListOfTeams) {
    hand_in("c1", 1500);
    hand_in("Crows", 1600);
    enrol("id,team\nc1,Crows\nc2,Crows\n");
    EXPECT_EQ(column("rank"), "[2,2,2,3,3,1,1,5,4]");
    EXPECT_EQ(desk.rows()["c2"]["measured_speed"], 1600);
}

TEST_F(Teams, StayAsFrozenAndOutlastTheMemberWhoHandedIn) {
    const std::string bonus = column("bonus");
    desk.must({"freeze"});
    EXPECT_EQ(column("bonus"), bonus);
    hand_in("slow", 1150, after_the_deadline);
    decide({"extend", "slow", "bonus", "2030-01-01"});
    EXPECT_EQ(column("rank"), "[1,1,1,2,2,2,3]");
    decide({"drop", "a2"});
    EXPECT_EQ(column("rank"), "[1,1,2,2,2,3]");
    decide({"void", "1"});
    EXPECT_EQ(column("rank"), "[null,null,2,2,2,3]");
}

TEST_F(Teams, AreNotMadeOfASeminarGroup) {
    std::string list = "id,group\n";
    for (int i = 0; i < 13; ++i) {
        list += 's' + std::to_string(i) + ",Monday\n";
    }
    enrol(list);
    EXPECT_EQ(desk.rows()["s1"]["team"], nullptr);
    desk.write("roster.csv", replace_all(list, "group", "team"));
    EXPECT_THAT(desk.espgrade({"roster", "roster.csv"}).err,
                HasSubstr("13 members, over the limit of 12"));
    EXPECT_THAT(enrol("id,team,seminar\ns1,1,Monday\ns2,1,Friday\n").err,
                HasSubstr("several seminar groups"));
}

} // namespace
} // namespace espgrade::test
