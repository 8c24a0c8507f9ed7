// A course of several assignments, with made-up results.
#include "harness/course/course_file.hpp"
#include "tests/support/made_up_class.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

constexpr const char* ten_point_lab =
    "parts = [{ name = 'right', kind = 'correct', points = 10 }]\n";

void add_right(const Desk& desk, const std::string& assignment, const std::string& student,
               const std::string& time = "1970-01-01", double speed = 1000) {
    add_judged_in(desk, assignment, student, timed_result(desk, speed, "Test GPU", assignment),
                  parse_time(time, {}));
}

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
                testing::Not(HasSubstr("teams hold")));
    desk.write("teams.csv", "email,team\nann@example.edu,Owls\nbob@example.edu,Owls\n");
    desk.must({"roster", "teams.csv"});
    EXPECT_THAT(desk.must({"assignment", "add", "lab4"}).err, HasSubstr("teams hold in lab4 too"));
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

TEST(Gradebook, GetsOnlyTheColumnsThatSurelyFit) {
    const Desk desk;
    desk.write("course.toml", "");
    desk.write("assignments/lab1.toml", ten_point_lab);
    desk.write("assignments/lab2.toml", std::string(ten_point_lab) + "gradebook_column = 'Scan'");
    desk.write("assignments/lab3.toml", ten_point_lab);
    add_right(desk, "lab1", "ann");
    const std::string titles = "Student,ID,Section,Lab 1 quiz (1),Lab01: 2D blur (2),Lab 12 (3),A "
                               "scan (4),Lab 3a (5),Lab 3b (6)\n";
    desk.write("canvas.csv", titles + "ann,1,X,q,,t,,a,b\n");
    const Output output = desk.must({"export", "--format", "canvas", "--template", "canvas.csv"});
    EXPECT_EQ(output.out, titles + "ann,1,X,q,10,t,0,a,b\n");
    EXPECT_THAT(output.err, HasSubstr("no column that surely is lab3's"));
}

TEST(Gradebook, GoesByThePointsPossible) {
    const Desk desk;
    desk.write("course.toml", "");
    for (const char* lab : {"lab1", "lab2", "lab3"}) {
        desk.write(fmt::format("assignments/{}.toml", lab),
                   std::string(ten_point_lab) + "weight = 1.5");
    }
    for (const char* lab : {"lab1", "lab2", "lab3"}) {
        add_right(desk, lab, "ann");
    }
    const std::string titles =
        "Student,ID,Section,Lab 1 write-up (1),Lab 2: Scan (2),Lab 2 essay (3),Lab 3 (4)\n"
        "    Points Possible,,,20,15.00,5,100\n";
    desk.write("canvas.csv", titles + "ann,1,X,17,3,,\n");
    const Output output = desk.must({"export", "--format", "canvas", "--template", "canvas.csv"});
    EXPECT_EQ(output.out, titles + "ann,1,X,17,15,,10\n");
    EXPECT_THAT(output.err, HasSubstr("surely is lab1's among: Lab 1 write-up (1);"));
    EXPECT_THAT(output.err, HasSubstr("lab2 goes into 'Lab 2: Scan (2)', with its weight."));
    EXPECT_THAT(output.err, HasSubstr("'Lab 3 (4)' is out of 100 points, but lab3 is out of 10"));
}

TEST(PartSettings, NameTheCauseOfAMistake) {
    const auto part = [](const std::string& keys) {
        return "[[parts]]\nname = 'p'\npoints = 1\n" + keys + '\n';
    };
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {part("kind = 'fast'"), "one of: correct, speed, contest, manual"},
             {part(""), "'kind' under parts is missing"},
             {part("kind = 'speed'\ncases = ['one-point']"), "The timed cases are: timed-1"},
             {part("kind = 'correct'\ncases = []"), "cannot be empty"},
             {part("kind = 'manual'\npartial = true"), "not a known key"},
             {part("kind = 'manual'") + part("kind = 'manual'"), "name of two parts"},
             {"cases.timed = []\n" + part("kind = 'contest'"), "needs a timed case"},
             {"working.points = 5\n" + part("kind = 'manual'"),
              "[[parts]] replace the default parts"},
             {"parts = [{ name = 'total', kind = 'manual', points = 1 }]", "cannot be \"total\""},
             {"late = { points_per_day = 1, percent_per_day = 5 }", "remove one of the two"},
             {"late.slip_days = 1", "more than the 0 that course.toml gives"},
             {"checks.trust_emulator = true", "needs `timed = []`"},
             {"checks.trust_emulator = true\ncases = { timed = [], extra = [{ name = 'big', atoms "
              "= 9999, size = 200, spacing = 1 }] }",
              "these are not: big"},
             {"grades.A = 1", "'grades' is not a known key"},
             {"name = 'other'", "that of its file"},
             {"opens = 'soon'", "is not a time"},
             {"opens = 2027-02-10\ndeadline = 2027-01-30", "comes after a deadline"},
             {"# Being saved", "has no settings"}}) {
        const CourseTexts texts{{course_file_name, ""}, {"assignments/lab.toml", text}};
        EXPECT_THAT([&] { parse_course(texts, ""); },
                    testing::ThrowsMessage<InputError>(
                        testing::AllOf(HasSubstr("assignments/lab.toml"), HasSubstr(cause))))
            << text;
    }
}

TEST(PartSettings, GiveGradesAnyNames) {
    const auto grade = [](const std::string& grades, double points) {
        const GradeRules rules =
            parse_course({{course_file_name, "exam.points = 0\ngrades = " + grades}}, "").grades;
        return final_grade(points, 0, {}, Completion::exam, rules).value_or(FinalGrade{}).word;
    };
    EXPECT_EQ(grade("{ A = 95 }", 67), "E");
    EXPECT_EQ(grade("{ A = 90, B = 80, C = 70, D = 60 }", 61), "D");
    EXPECT_EQ(grade("{ A = 90, B = 80, C = 70, D = 60 }", 59), "F");
    EXPECT_EQ(grade("{ 'A-' = 90, 'A+' = 97, A = 93 }", 92), "A-");
    EXPECT_EQ(grade("{ '1,0' = 90, '4,0' = 50, 'nicht bestanden' = 0 }", 49), "nicht bestanden");
    EXPECT_THROW(grade("{ A = 50, B = 60 }", 0), InputError);
    EXPECT_THROW(grade("{ good = 50, fine = 50 }", 0), InputError);
}

} // namespace
} // namespace espgrade::test
