#include "harness/intake/sources.hpp"
#include "harness/support/text.hpp"
#include "tests/support/samples.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class CpuSample : public testing::TestWithParam<SampleFile> {};

TEST_P(CpuSample, GetsItsVerdict) {
    expect_as_stated(GetParam(),
                     Judge(default_assignment(Track::cpu)).screen(read_sources(GetParam().path)));
}

INSTANTIATE_TEST_SUITE_P(Samples, CpuSample, testing::ValuesIn(samples_in("submissions/cpu")),
                         sample_test_name);

TEST(References, AreRightOnEveryCase) {
    Assignment assignment = default_assignment(Track::cpu);
    assignment.limits.large_case = Seconds(120);
    const Judge judge(assignment);
    for (const char* name :
         {"cpu-naive", "cpu-cached", "cpu-vector", "cpu-parallel", "cpu-multilevel"}) {
        judge.expect_right(name, all_cases(assignment));
    }
}

TEST(Check, TimesARightSolutionAndSaysWhatItEarns) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    desk.write("my file.cpp", cpu_solution());
    const Json result = desk.must({"check", "my file.cpp", "--json"}).json();
    EXPECT_EQ(result["verdict"], "accepted");
    EXPECT_EQ(result["target"], "cpu");
    EXPECT_GT(result["speed"], 0);
    EXPECT_EQ(result["samples"].size(), 3);
    EXPECT_THAT(note_codes(result, "speed"),
                testing::ElementsAre("efficiency", "lecture", "estimate"));
}

TEST(Check, FindsAHeaderThatAnotherNamesFromTheSolutionsFolder) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    desk.write("kernel.cpp", cpu_solution("n += none;", "#include \"parts/outer.h\""));
    desk.write("parts/outer.h", "#include \"parts/inner.h\"\n");
    desk.write("parts/inner.h", "constexpr int none = 0;\n");
    EXPECT_EQ(desk.must({"check", "kernel.cpp", "--json"}).json()["verdict"], "accepted");
}

TEST(Check, GivesACommandThatRepeatsTheFailingCase) {
    const Desk desk;
    desk.write("k.cpp", cpu_solution(R"(if (size == 17) n = 2; puts("\x1b[2J<b>");)"));
    const Output first = desk.espgrade({"check", "k.cpp", "--html", "k.html"});
    EXPECT_EQ(first.status, 1);
    EXPECT_THAT(first.out, HasSubstr("espgrade check k.cpp --case=few-atoms"));
    EXPECT_THAT(first.out, testing::AllOf(HasSubstr(R"(\x1b[2J)"), Not(HasSubstr("\x1b"))));
    EXPECT_THAT(desk.read("k.html"), testing::AllOf(HasSubstr("<svg"), Not(HasSubstr("<b>"))));
    EXPECT_EQ(desk.espgrade({"check", "k.cpp", "--case=few-atoms"}).status, 1);
    EXPECT_EQ(desk.espgrade({"check", "k.cpp", "--case=round"}).status, 0);
}

TEST(Check, ExitsWith3WhenOnlyAGpuCanTell) {
    const Output output = Desk().espgrade(
        {"check", data_folder() / "tests/styles/inline-ptx-load.cu", "--emulate", "--json"});
    EXPECT_EQ(output.status, 3);
    EXPECT_EQ(output.json()["verdict"], "needs_gpu");
    EXPECT_EQ(output.json()["target"], "emulated");
    EXPECT_EQ(output.json().at("speed"), nullptr);
}

TEST(Check, RefusesBadInputWith2) {
    const Desk desk;
    desk.write("notes.txt", "x");
    desk.write("binary.cu", std::string("PK\3\4\0\0\1", 7));
    for (const auto& [file, cause] : {std::pair("absent.cu", "No such file"),
                                      {"notes.txt", "has to end in .cu"},
                                      {"binary.cu", "not a text file"}}) {
        const Output output = desk.espgrade({"check", file});
        EXPECT_EQ(output.status, 2);
        EXPECT_THAT(output.err, HasSubstr(cause));
    }
}

TEST(Starter, AppliesTheCoursesRulesAndHoldsNoSecret) {
    const Desk desk;
    desk.write("course.toml",
               "# private remark\n" + tiny_course("cpu", "[efficient]\nfull_speed = 7"));
    desk.must({"starter", "kit"});
    for (const fs::path& file : fs::recursive_directory_iterator(desk / "kit")) {
        if (fs::is_directory(file)) {
            continue;
        }
        EXPECT_THAT(desk.read(file), Not(HasSubstr(desk.query("SELECT secret FROM course"))));
        EXPECT_THAT(desk.read(file), Not(HasSubstr("private remark")));
    }
    EXPECT_THAT(desk.read("kit/ASSIGNMENT.md"), HasSubstr("All points from 7 Gevals/s"));
    const auto checked = [&] {
        return Child({espgrade_program(), "check", "kernel.cpp", "--json"}, desk / "kit")
            .wait()
            .json();
    };
    EXPECT_EQ(checked()["failing_case"], "small");
    desk.write("kit/kernel.cpp", cpu_solution("", "#include \"coulomb.h\""));
    EXPECT_EQ(checked()["outlook"]["full_speed"], 7);
    EXPECT_EQ(desk.espgrade({"starter", "kit"}).status, 2);
}

TEST(Help, LeadsWithAStudentsCommandsInsideAStarterKit) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    desk.must({"starter", "kit"});
    const std::string in_kit = Child({espgrade_program(), "--help"}, desk / "kit").wait().out;
    EXPECT_THAT(in_kit.substr(0, in_kit.find("Usage:")),
                testing::AllOf(HasSubstr("espgrade check kernel.cpp "),
                               HasSubstr("espgrade submit kernel.cpp "), Not(HasSubstr("init"))));
    EXPECT_THAT(desk.must({"--help"}).out, testing::StartsWith("espgrade grades"));
}

TEST(Help, NamesAMistypedCommand) {
    const Output output = Desk().espgrade({"chek", "kernel.cu"});
    EXPECT_EQ(output.status, 2);
    EXPECT_THAT(output.err, HasSubstr("'chek' is not one of the commands"));
}

TEST(Doctor, TriesThisMachineAndNoticesAMissingSandbox) {
    const Desk desk;
    const Output usual = desk.espgrade({"doctor"});
    EXPECT_THAT(usual.out, testing::ContainsRegex("ok +denials"));
    EXPECT_THAT(usual.out, testing::ContainsRegex("ok +cuda program"));
    const Output unprotected = desk.espgrade({"doctor", "--sandbox", "none"});
    EXPECT_THAT(unprotected.out, HasSubstr("Student code can read your files"));
    EXPECT_EQ(unprotected.status, 3);
}

} // namespace
} // namespace espgrade::test
