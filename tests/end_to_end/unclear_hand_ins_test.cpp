// What is unclear about a hand-in is refused or provisional, and never a final grade.
#include "tests/support/program.hpp"
#include "tests/support/zip.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

class UnclearHandIns : public testing::Test {
protected:
    UnclearHandIns() {
        desk.write("course.toml", tiny_course("cpu", "efficient = { full_speed = 0.001 }"));
    }

    Desk desk;
};

TEST_F(UnclearHandIns, ADateInANameIsNoWordOfCanvas) {
    desk.write("course.toml", tiny_course("cpu", "working = { deadline = 2026-04-01 }"));
    for (const char* name : {"novak_2026_04_kernel.cpp", "novak_2026_4_20_kernel.cpp",
                             "novak_20_4_2026_kernel.cpp", "novak_20260420_1200_kernel.cpp"}) {
        desk.write(name, cpu_solution());
        EXPECT_THAT(
            desk.must({"grade", name, "--submitted-at", "2026-04-20 12:00", "--dry-run"}).out,
            HasSubstr("2026-04-20 12:00:00"));
    }
    desk.write("novak_20_4_kernel.cpp", cpu_solution());
    const Words grade{"grade", "novak_20_4_kernel.cpp", "--submitted-at", "2026-04-20",
                      "--dry-run"};
    const Output refused = desk.espgrade(grade);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("If it is from Canvas, add --round working"));
    EXPECT_THAT(desk.must(grade + Words{"--round", "working"}).out,
                HasSubstr("on time for working"));
}

TEST_F(UnclearHandIns, TwoSolutionsAreProvisionalUntilOneIsGraded) {
    desk.write("class/a/v1.cpp", cpu_solution());
    desk.write("class/a/v2.cpp", cpu_solution("--n;"));
    desk.write("class/b.zip", "damaged");
    desk.write("class/c/notes.txt", "");
    desk.must({"grade", "class"});
    const Output exported = desk.must({"export", "--part", "project", "--format", "json"});
    EXPECT_THAT(exported.err, HasSubstr("provisional: a, b\n"));
    EXPECT_EQ(exported.json()["rows"][0].at("points"), nullptr);
    EXPECT_EQ(exported.json()["rows"][2]["points"], 0);
    EXPECT_THAT(desk.espgrade({"freeze"}).err, HasSubstr("unclear which file"));

    fs::copy_file(desk / "class/a/v2.cpp", desk / "a.cpp");
    desk.must({"grade", "a.cpp"});
    desk.must({"void", "2", "--reason", "never sent again"});
    desk.must({"grade", "class"});
    for (const auto& [student, row] : desk.rows()) {
        EXPECT_EQ(row["provisional"], false) << student;
    }
    desk.write("class/a/v2.cpp", cpu_solution("usleep(1);"));
    desk.must({"grade", "class"});
    EXPECT_EQ(desk.rows()["a"]["doubts"], "unclear");
    desk.must({"regrade", "--apply"});
}

TEST_F(UnclearHandIns, AMisnamedFileIsProvisionalAndALaterFailureDoesNotSettleIt) {
    desk.write("class/a/solution.rar", "Rar!");
    desk.write("class/b/kernel.cpp.txt", cpu_solution());
    desk.write("class/c.cpp", "broken");
    desk.must({"grade", "class", "--submitted-at", "2026-03-02"});
    desk.write("b.cpp", "broken");
    desk.must({"grade", "b.cpp", "--submitted-at", "2026-03-20"});
    EXPECT_EQ(desk.rows()["a"]["doubts"], "unclear");
    EXPECT_EQ(desk.rows()["b"]["doubts"], "unclear");
    EXPECT_THAT(desk.must({"grade", "b.cpp", "--submitted-at", "2099-03-20", "--dry-run"}).err,
                HasSubstr("times of hand-in are in the future (b)"));
}

TEST_F(UnclearHandIns, ANamesakesFileKeepsBothProvisionalUntilItHasAnOwner) {
    desk.write("roster.csv", "id,name\n1,Jan Novak\n2,Jan Novak\n");
    desk.must({"roster", "roster.csv"});
    desk.write("class/Jan Novak/kernel.cpp", cpu_solution());
    desk.must({"grade", "class"});
    EXPECT_EQ(desk.rows()["1"]["doubts"], "unclear");
    EXPECT_EQ(desk.rows()["2"]["doubts"], "unclear");
    fs::rename(desk / "class/Jan Novak", desk / "class/2");
    desk.must({"grade", "class"});
    auto rows = desk.rows();
    EXPECT_EQ(rows["1"]["provisional"], false);
    EXPECT_EQ(rows["1"]["total"], 0);
    EXPECT_EQ(rows["2"]["working"], 25);
}

TEST_F(UnclearHandIns, NotesAndTemplatesAreNoStudents) {
    desk.write("class/1.cpp", cpu_solution());
    desk.write("class/early/readme.txt", "");
    desk.must({"grade", "class"});
    desk.write("roster.csv", "id\n1\n");
    desk.must({"roster", "roster.csv"});
    desk.must({"starter", "kit"});
    fs::copy_file(desk / "kit/kernel.cpp", desk / "class/template.cpp");
    desk.write("class/helper.cpp", "int helper;");
    desk.write("class/docs/readme.txt", "");
    desk.write("class/examples/one.cpp", "int one;");
    desk.write("class/examples/two.cpp", "int two;");
    desk.write("class/slides/week.zip", "damaged");
    EXPECT_THAT(desk.must({"grade", "class"}).err,
                testing::AllOf(HasSubstr("skipped docs"), HasSubstr("skipped template.cpp")));
    EXPECT_THAT(desk.rows(), testing::ElementsAre(testing::Key("1")));
}

TEST_F(UnclearHandIns, TheVerdictShownIsOfTheFileHandedInLast) {
    desk.write("a.cpp", cpu_solution("--n;"));
    desk.must({"grade", "a.cpp", "--submitted-at", "2026-03-02"});
    desk.write("a.cpp", "broken");
    desk.must({"grade", "a.cpp", "--submitted-at", "2026-03-01"});
    EXPECT_EQ(desk.rows()["a"]["verdict"], "wrong_answer");
}

TEST_F(UnclearHandIns, FilesThatAreNotNeededStayOutOfMemory) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "the sanitizer needs more address space than the limit";
#endif
    std::vector<std::pair<std::string, std::string>> programs;
    std::vector<std::pair<std::string, std::string>> headers{{"kernel.cpp", "#include \"h99.h\""}};
    for (int i = 0; i < 100; ++i) {
        programs.emplace_back(fmt::format("s{}/kernel.cpp", i), cpu_solution());
        programs.emplace_back(fmt::format("s{}/a.out", i), std::string(3'500'000, '\0'));
        headers.emplace_back(fmt::format("h{}.h", i), std::string(4'000'000, ' '));
    }
    desk.write("class.zip", zip_of(programs));
    desk.write("s99.zip", zip_of(headers));
    for (const char* file : {"class.zip", "s99.zip"}) {
        const Output output = desk.run(
            {"prlimit", "--data=200000000", espgrade_program(), "grade", file, "--dry-run"});
        EXPECT_THAT(output.out, testing::ContainsRegex("s99 .* kernel.cpp")) << output.err;
    }
}

} // namespace
} // namespace espgrade::test
