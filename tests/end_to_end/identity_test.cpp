// One student, one file and one time stay what they are, in whatever order the facts arrive.
#include "tests/support/program.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

class Identity : public testing::Test {
protected:
    Identity() {
        desk.write("course.toml",
                   tiny_course("cpu", "working = { deadline = 2020-03-21 }\n"
                                      "efficient = { deadline = 2020-03-27, full_speed = 0.001 }"));
    }

    Desk desk;
};

TEST_F(Identity, AnExtensionDoesNotMakeACanvasFileLate) {
    desk.write("canvas/novak_1_2_kernel.cpp", cpu_solution());
    desk.must({"grade", "canvas", "--round", "working"});
    desk.must({"extend", "novak_1", "working", "2020-04-02", "--reason", "illness"});
    EXPECT_EQ(desk.rows()["novak_1"]["efficient"], 25);
}

TEST_F(Identity, AVoidFileStaysVoidOnceTheRosterIsRead) {
    desk.write("class/Jan Novak/kernel.cpp", cpu_solution());
    desk.must({"grade", "class", "--submitted-at", "2020-03-01"});
    desk.must({"void", "1", "--reason", "copied"});
    desk.write("roster.csv", "id,name\n7,Jan Novák\n");
    desk.must({"roster", "roster.csv"});
    desk.must({"grade", "class"});
    EXPECT_EQ(desk.query("SELECT count(*) FROM submissions"), "1");
    EXPECT_EQ(desk.rows()["7"]["verdict"], "missing");
}

TEST_F(Identity, ATimeChangesOnlyWhenItIsCorrected) {
    desk.write("a.cpp", cpu_solution());
    desk.must({"grade", "a.cpp", "--submitted-at", "2019-03-23"});
    EXPECT_THAT(desk.must({"grade", "a.cpp", "--submitted-at", "2020-03-23"}).err,
                HasSubstr("--correct-times"));
    EXPECT_EQ(desk.rows()["a"]["working"], 25);
    for (const auto& [time, points] :
         {std::pair("2020-03-23", 21), {"2020-03-22", 23}, {"2020-03-23", 21}}) {
        desk.must({"grade", "a.cpp", "--submitted-at", time, "--correct-times"});
        EXPECT_EQ(desk.rows()["a"]["working"], points);
    }
}

TEST_F(Identity, AStudentLearnsWhichFileWasTakenOrWhyNone) {
    desk.write("class/a/kernel.cpp.txt", cpu_solution());
    desk.write("class/b/mine.cpp", cpu_solution());
    desk.write("class/b/main.cpp", "void coulomb(const sAtom*, int, float, int, float*);\nint "
                                   "main() { coulomb(0, 0, 1, 0, 0); }");
    desk.must({"grade", "class", "--submitted-at", "2020-03-01"});
    EXPECT_THAT(desk.must({"report", "a"}).out, HasSubstr("no kernel.cpp, only kernel.cpp.txt"));
    EXPECT_EQ(desk.rows()["b"]["verdict"], "accepted");
}

TEST_F(Identity, ACourseSystemsOrderOfNamesRenamesNobody) {
    for (const char* name : {"Jan Novak", "Jan Novák", "\"Novák, Jan\""}) {
        desk.write("roster.csv", std::string("id,name\n7,") + name);
        desk.must({"roster", "roster.csv"});
    }
    EXPECT_EQ(desk.rows()["7"]["name"], "Jan Novák");
}

TEST_F(Identity, ANamesakeGetsNoneOfTheOthersPoints) {
    const std::string header =
        "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (submission)\n";
    desk.write("sheet.csv", header + "Participant 1,Jan Novak,a@example.org,,50,2020-03-01\n"
                                     "Participant 2,Jan Novak,b@example.org,,50,-\n");
    desk.write("moodle/Jan Novak_1_assignsubmission_file/kernel.cpp", cpu_solution());
    desk.must({"grade", "moodle", "--times", "sheet.csv"});
    desk.must({"grade", "moodle", "--times", "sheet.csv"});
    const Words fill{"export",  "--format",   "moodle",   "--part",
                     "working", "--template", "sheet.csv"};
    EXPECT_THAT(desk.must(fill).out,
                testing::AllOf(HasSubstr("a@example.org,25,"), HasSubstr("b@example.org,,")));

    desk.write("roster.csv", "id,name,email\n7,Jan Novak,a@example.org\n");
    desk.must({"roster", "roster.csv"});
    EXPECT_THAT(desk.espgrade(fill).err, HasSubstr("Put both namesakes on the roster"));
}

} // namespace
} // namespace espgrade::test
