// A course of several assignments, with made-up results.
#include "harness/course/course_file.hpp"
#include "tests/support/made_up_class.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

class Assignments : public testing::Test {
protected:
    Assignments() {
        desk.must({"init", "."});
        add_judged(desk, "ann", timed_result(desk, 900));
        add_judged(desk, "bob", timed_result(desk, 600));
    }

    Desk desk;
};

TEST_F(Assignments, AddedInMidSemesterChangeNothingThatIsStored) {
    desk.must({"freeze"});
    desk.must({"publish", "site"});
    const std::string addresses = desk.read("addresses.csv");
    auto before = desk.rows();
    EXPECT_EQ(before["ann"]["assignments"], (Json{{"project", 70.0}}));
    EXPECT_EQ(desk.must({"assignment", "add", "lab"}).out, "assignments/lab.toml\n");
    add_right(desk, "lab", "bob", "1970-01-01", 5000);

    for (auto [student, row] : desk.rows({"--assignment", "project"})) {
        for (const char* field : {"parts", "rank", "speed", "submission", "total"}) {
            EXPECT_EQ(row[field], before[student][field]) << field;
        }
    }
    auto lab = desk.rows({"--assignment", "lab"});
    EXPECT_EQ(lab["bob"]["rank"], 1);
    EXPECT_EQ(lab["ann"]["verdict"], "missing");
    EXPECT_EQ(
        desk.must({"leaderboard", "--assignment", "lab", "--format", "json"}).json()["frozen"],
        false);
    desk.must({"publish", "site"});
    EXPECT_THAT(split(desk.read("addresses.csv"), '\n'),
                testing::UnorderedElementsAreArray(split(addresses, '\n')));
    EXPECT_EQ(Json::parse(desk.read("site/ranking.json"))["rows"].size(), 3);
    EXPECT_EQ(Json::parse(desk.read("site/assignments/lab/ranking.json"))["rows"].size(), 1);
}

TEST_F(Assignments, HaveToBeNamedWhereACommandNeedsOne) {
    desk.must({"assignment", "add", "lab", "--task", "vector-sum", "--track", "cpu"});
    EXPECT_THAT(desk.must({"assignment", "list"}).out,
                testing::ContainsRegex("lab +vector-sum +cpu.*\nproject +coulomb +cuda"));
    desk.write("k.cu", "");
    for (const Words& command : {Words{"grade", "k.cu"},
                                 {"check", "k.cu"},
                                 {"freeze"},
                                 {"starter", "kit"},
                                 {"regrade"},
                                 {"pack", "--output", "j"},
                                 {"exclude", "ann", "--reason", "x"},
                                 {"mark", "ann", "working", "1"},
                                 {"export", "--part", "project"},
                                 {"report", "ann", "--source"},
                                 {"leaderboard", "--assignment", "lab9"}}) {
        const Output output = desk.espgrade(command);
        EXPECT_EQ(output.status, 2) << command[0];
        EXPECT_THAT(output.err, HasSubstr("lab, project")) << command[0];
    }
    // A submission's or a decision's number says it.
    EXPECT_THAT(desk.must({"void", "1", "--reason", "x"}).out,
                testing::ContainsRegex("In project:\n.*ann: working 25.0 → 0.0"));
    EXPECT_THAT(desk.must({"decisions"}).out, HasSubstr("in project, submission 1 of ann is void"));
    EXPECT_THAT(desk.must({"withdraw", "1", "--reason", "x"}).out, HasSubstr("working 0.0 → 25.0"));
    for (const char* bad : {"lab", "project", "../up", "two words", ""}) {
        EXPECT_EQ(desk.espgrade({"assignment", "add", bad}).status, 2) << bad;
    }
}

TEST_F(Assignments, KeepTheirWorkWhenRenamedOrMovedToAFile) {
    desk.write("course.toml", "name = 'map'");
    EXPECT_EQ(desk.rows()["ann"]["assignments"], (Json{{"map", 70.0}}));
    desk.write("course.toml", "title = 'GPU'");
    desk.write("assignments/map.toml", "task = 'coulomb'");
    desk.write("assignments/project.toml", ten_point_lab);
    EXPECT_EQ(desk.rows()["ann"]["assignments"], (Json{{"map", 70.0}, {"project", 0.0}}));
    fs::rename(desk / "assignments/map.toml", desk / "assignments/other.toml");
    EXPECT_THAT(desk.must({"leaderboard"}).err, HasSubstr("stored for map counts for nothing"));
}

TEST_F(Assignments, DoNotGuessWhoseWorkItIsAfterARenameAndANewFileAtOnce) {
    desk.write("course.toml", "name = 'map'");
    desk.write("assignments/project.toml", ten_point_lab);
    EXPECT_THAT(desk.espgrade({"leaderboard"}).err, HasSubstr("it is unclear whether the work"));
    fs::remove(desk / "assignments/project.toml");
    desk.must({"leaderboard"});
    desk.write("assignments/project.toml", ten_point_lab);
    EXPECT_EQ(desk.rows()["ann"]["assignments"], (Json{{"map", 70.0}, {"project", 0.0}}));
}

TEST_F(Assignments, AreNotMadeUpOfAStraySetting) {
    desk.write("course.toml", "[limits]\nthreads = 1024");
    desk.write("assignments/lab.toml", ten_point_lab);
    EXPECT_THAT(desk.espgrade({"leaderboard"}).err, HasSubstr("is no setting of the whole course"));
    fs::remove(desk / "assignments/lab.toml");
    desk.must({"assignment", "add", "lab"});
    EXPECT_EQ(desk.rows()["ann"]["assignments"], (Json{{"lab", 0.0}, {"project", 70.0}}));
    EXPECT_THAT(desk.espgrade({"assignment", "add", "LAB"}).err, HasSubstr("called lab already"));
    EXPECT_THAT(desk.must({"assignment", "list"}).err,
                HasSubstr("has 150 points with the exam, and a bonus of 40"));
}

TEST_F(Assignments, GiveTeamsOfTheSameNameButOtherPeopleTheirOwnPseudonyms) {
    desk.write("roster.csv", "id,name\nann,Ann\nbob,Bob\n");
    desk.must({"roster", "roster.csv"});
    for (const auto& [lab, member] : {std::pair{"one", "ann"}, {"two", "bob"}}) {
        desk.must({"assignment", "add", lab});
        desk.write("teams.csv", fmt::format("id,team\n{},Group 1\n", member));
        desk.must({"roster", "teams.csv", "--assignment", lab});
        add_right(desk, lab, member);
    }
    desk.must({"publish", "site"});
    const auto leader_of = [&](const std::string& lab) {
        return Json::parse(desk.read("site/assignments/" + lab + "/ranking.json"))
            .at("rows")
            .at(0)
            .at("name");
    };
    EXPECT_NE(leader_of("one"), leader_of("two"));
}

TEST_F(Assignments, CountOnlyOnceTheyHaveOpened) {
    desk.write("assignments/later.toml", std::string(ten_point_lab) + "opens = 2999-01-01");
    add_right(desk, "later", "ann");
    desk.write("exam.csv", "id,points\nann,50\n");
    desk.must({"exam", "exam.csv"});
    EXPECT_EQ(desk.rows()["ann"]["total"], 120);
    EXPECT_THAT(desk.must({"report", "ann"}).out, HasSubstr("The course is not over yet."));
    EXPECT_THAT(desk.must({"leaderboard"}).out, HasSubstr("not open"));
}

TEST(Groups, OfTheFirstLabsWorksheetDoNotHoldInTheNextLab) {
    const Desk desk;
    desk.must({"init", ".", "--assignment", "lab1", "--track", "cpu"});
    desk.write("sheet.csv", "Identifier,Full name,Email address,Status,Group,Grade,Maximum "
                            "Grade,Last modified (submission)\n"
                            "Participant 1,Ann Lee,ann@example.edu,Submitted,G1,,10,\"Monday, 4 "
                            "January 2027, 10:00 AM\"\n"
                            "Participant 2,Bob Ray,bob@example.edu,Submitted,G1,,10,\"Monday, 4 "
                            "January 2027, 10:00 AM\"\n");
    desk.write("in/Ann Lee_1_assignsubmission_file/kernel.cpp", "broken");
    desk.must({"grade", "in", "--times", "sheet.csv"});
    desk.must({"assignment", "add", "lab2"});
    EXPECT_THAT(desk.must({"leaderboard", "--assignment", "lab1", "--format", "csv"}).out,
                HasSubstr("G1"));
    EXPECT_THAT(desk.must({"assignment", "add", "lab3"}).err,
                testing::Not(HasSubstr("teams apply")));
    desk.write("teams.csv", "email,team\nann@example.edu,Owls\nbob@example.edu,Owls\n");
    desk.must({"roster", "teams.csv"});
    EXPECT_THAT(desk.must({"assignment", "add", "lab4"}).err, HasSubstr("teams apply to lab4 too"));
}

TEST_F(Assignments, DoNotDisplaceOneThatHasOnlyDefaults) {
    desk.write("course.toml", "title = 'GPU'\n[late]\npoints_per_day = 1");
    desk.must({"assignment", "add", "lab"});
    EXPECT_EQ(desk.rows()["ann"]["assignments"], (Json{{"lab", 0.0}, {"project", 70.0}}));
}

TEST_F(Assignments, HaveTeamsAndDecisionsOfTheirOwn) {
    desk.write("assignments/lab.toml", "deadline = 1970-01-05");
    desk.write("all.csv", "id,team\nann,\nbob,\ncy,Cats\ndi,Cats\n");
    desk.write("lab.csv", "id,team\nann,Owls\ncy,Owls\n");
    desk.must({"roster", "all.csv"});
    add_right(desk, "lab", "cy");
    add_right(desk, "project", "cy");
    desk.must({"roster", "lab.csv", "--assignment", "lab"});
    desk.must({"override", "bob", "working", "7", "--assignment", "lab", "--reason", "x"});
    const auto working = [&](const char* assignment) {
        return mapped<double>(desk.rows({"--assignment", assignment}), [](const auto& row) {
            return row.second["working"].template get<double>();
        });
    };
    EXPECT_THAT(working("lab"), testing::ElementsAre(25, 7, 25, 0));
    EXPECT_THAT(working("project"), testing::ElementsAre(25, 25, 25, 25));
    desk.must({"withdraw", "100002", "--reason", "x"});
    EXPECT_THAT(working("lab"), testing::ElementsAre(0, 7, 25, 25));
}

TEST_F(Assignments, GiveNoFailingGradeWhileMoreAreToCome) {
    desk.write("course.toml",
               std::string(ten_point_lab) + "name = 'project'\ngrades = { A = 90, B = 15 }");
    EXPECT_EQ(desk.rows()["ann"]["grade"], nullptr);
    desk.write("assignments/later.toml", std::string(ten_point_lab) + "opens = 2999-01-01");
    EXPECT_EQ(desk.rows()["ann"]["grade"], nullptr);
    desk.write("assignments/later.toml", ten_point_lab);
    EXPECT_EQ(desk.rows()["ann"]["grade"], "F");
    add_right(desk, "later", "ann");
    EXPECT_EQ(desk.rows()["ann"]["grade"], "B");
}

TEST_F(Assignments, AreNotPublishedBeforeTheyOpen) {
    desk.write("assignments/surprise.toml", "task = 'galaxies'\nopens = 2999-01-01\nparts = [{ "
                                            "name = 'essay', kind = 'manual', points = 9 }]");
    desk.must({"comment", "ann", "Soon", "--assignment", "surprise"});
    desk.must({"publish", "site"});
    desk.must({"starter", "site/kit", "--assignment", "project"});
    desk.must({"report", "ann", "--html", "site/ann.html"});
    EXPECT_EQ(desk.run({"grep", "-rilE", "surprise|galax|essay|2999|Soon", "site"}).out, "");
    EXPECT_EQ(desk.espgrade({"publish", "site", "--assignment", "surprise"}).status, 2);
    EXPECT_EQ(desk.rows()["ann"]["total"], 70);
    EXPECT_EQ(read_assignment(desk / "", "surprise").rubric.opens,
              parse_time("2999-01-01 00:00", {}));
}

TEST_F(Assignments, GoToNextYearWithoutPeopleOrSeed) {
    desk.must({"task", "new", "own"});
    desk.write(
        "course.toml",
        "# Mine.\ntitle = 'Žluť'\ntime_zone = 'Europe/Prague'\nbonus = { deadline = '21. 3. 2027 "
        "18:00' }\n"
        "publish = { url = 'https://ž.example', leave_out = [\n'ann',\n] }\nserve.staff = "
        "['ta']\ntask = 'coulomb'");
    desk.write("assignments/lab.toml",
               "task = './own'\r\nopens = 2027-02-01 # Monday\r\n[[parts]]\r\nname = 'r'\r\nkind = "
               "'manual'\r\npoints = 1\r\ndeadline = 2027-02-07\r\n");
    desk.must({"init", "next", "--from", ".", "--days-later", "364"});
    EXPECT_EQ(desk.read("next/course.toml"),
              "# Mine.\ntitle = 'Žluť'\ntime_zone = 'Europe/Prague'\nbonus = { deadline = "
              "2028-03-19 18:00:00 }\n"
              "publish = { url = 'https://ž.example', leave_out = [] }\nserve.staff = []\ntask = "
              "'coulomb'");
    EXPECT_THAT(desk.read("next/assignments/lab.toml"),
                testing::AllOf(HasSubstr("opens = 2028-01-31 # Monday"),
                               HasSubstr("deadline = 2028-02-06")));
    EXPECT_EQ(settings_digest(read_assignment(desk / "next", "lab")),
              settings_digest(read_assignment(desk / "", "lab")));
    EXPECT_TRUE(desk.rows({"--course", "next"}).empty());
    EXPECT_NE(Store(desk / "next" / database_file_name).secret(),
              Store(desk / database_file_name).secret());
}

} // namespace
} // namespace espgrade::test
