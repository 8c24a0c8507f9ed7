// A course's own task, when its files change or fail.
#include "tests/support/own_task.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

class ChangingTask : public testing::Test {
protected:
    ChangingTask() {
        desk.write_course();
        desk.write("right.cpp", desk.read("scaled/samples/right.cpp"));
        desk.write("wrong.cpp", desk.read("scaled/samples/overwrites.cpp"));
    }

    void append(const fs::path& file, const std::string& text) {
        desk.write(file, desk.read(file) + text);
    }
    Output check(const std::string& file) {
        return desk.run({"env", "XDG_CACHE_HOME=" + (desk / "cache").string(), espgrade_program(),
                         "check", "--task", "scaled", file, "--json"});
    }

    TaskDesk desk;
};

TEST_F(ChangingTask, OutdatesResultsWithAnyFileThatItIncludes) {
    append("scaled/task.cpp", "#include \"rule.cpp\"\n");
    desk.write("scaled/rule.cpp", "int table[] = {\n#include \"table.txt\"\n};");
    desk.write("scaled/table.txt", "1");
    desk.must({"grade", "wrong.cpp"});
    desk.write("scaled/unused.cpp", "int unused;");
    append("scaled/rule.cpp", "// A comment");
    EXPECT_EQ(desk.rows()["wrong"]["outdated"], false);
    for (const char* file : {"scaled/rule.cpp", "scaled/table.txt"}) {
        const std::string before = desk.read(file);
        append(file, "\n+ 1");
        EXPECT_EQ(desk.rows()["wrong"]["outdated"], true) << file;
        desk.write(file, before);
    }
}

TEST_F(ChangingTask, LeavesAFrozenCourseAsItWas) {
    desk.must({"grade", "right.cpp"});
    desk.must({"freeze"});
    const Words grades{"export", "--part", "project"};
    const std::string final_points = desk.must(grades).out;
    desk.edit("scaled/task.cpp", "8 * 0x1p-24", "9 * 0x1p-24");
    EXPECT_THAT(desk.must({"note", "right", "Asked about it."}).err,
                HasSubstr("has changed since the ranking was made final"));
    EXPECT_EQ(desk.must(grades).out, final_points);
    append("scaled/task.toml", "not even TOML");
    EXPECT_EQ(desk.must(grades).out, final_points);
    fs::rename(desk / "scaled", desk / "next-year");
    EXPECT_EQ(desk.must(grades).out, final_points);
    desk.must({"grade", "wrong.cpp"});
    EXPECT_EQ(desk.rows()["wrong"]["verdict"], "wrong_answer");
    EXPECT_EQ(desk.rows()["wrong"]["outdated"], false);
}

TEST_F(ChangingTask, KeepsAWrongAnswerWrongWhenItsLikelyCauseFails) {
    const std::string sound = desk.read("scaled/task.cpp");
    for (const std::string body :
         {"return {\"x\", std::to_string(f.back().got.y[5000])};", "abort();"}) {
        desk.write("scaled/task.cpp",
                   fmt::format("{}Cause likely_cause(const std::vector<Failure>& f) {{ {} }}",
                               sound, body));
        const Json result = check("wrong.cpp").json();
        EXPECT_EQ(result["verdict"], "wrong_answer");
        // The causes that need no code from the task are still found.
        EXPECT_THAT(note_codes(result, "cause"), testing::ElementsAre("input_ignored"));
    }
    const Output verified = desk.espgrade({"task", "verify", "scaled"});
    EXPECT_EQ(verified.status, 1);
    EXPECT_THAT(verified.out, HasSubstr("likely_cause"));
}

TEST_F(ChangingTask, IsCompiledAgainWhenItsCachedFileIsDamaged) {
    EXPECT_EQ(check("wrong.cpp").status, 1);
    std::vector<fs::path> modules = list_folder(desk / "cache/espgrade");
    std::erase_if(modules, [](const fs::path& file) { return file.extension() != ".so"; });
    const fs::path cached = modules.at(0);
    const std::string whole = desk.read(cached);
    for (const std::string& damaged :
         {whole.substr(0, 5000), std::string(), std::string(whole).replace(4096, 64, 64, 'x')}) {
        desk.write(cached, damaged);
        EXPECT_EQ(check("wrong.cpp").status, 1);
    }
}

TEST_F(ChangingTask, IsNotPassedOverForABuiltInTaskOfItsFoldersName) {
    fs::rename(desk / "scaled", desk / "averages");
    EXPECT_THAT(desk.must({"init", "course", "--task", "averages"}).err,
                HasSubstr("Using the folder ./averages"));
    EXPECT_THAT(desk.read("course/course.toml"), HasSubstr("task = \"../averages\""));
    EXPECT_EQ(desk.espgrade({"check", "--task", "averages", "wrong.cpp"}).status, 1);
    desk.write("course.toml", "task = 'averages'");
    EXPECT_THAT(desk.must({"leaderboard"}).err, HasSubstr("task = \"./averages\""));
}

TEST_F(ChangingTask, GivesAVerdictWhereAnyValueIsRight) {
    desk.edit("scaled/task.toml", R"(name = "y", type = "float", shape = ["n"])",
              R"(name = "y", type = "float", shape = ["n", "8"])");
    desk.edit("scaled/task.toml", "400_000", "100_000");
    desk.edit("scaled/task.cpp", "void solve(const Problem& problem, Answer& answer) {",
              "void solve(const Problem& problem, Answer& answer) {"
              "for (int i = 0; i < 8 * problem.n; ++i) answer.y.set(i, 0, INFINITY);");
    const Output output =
        desk.espgrade({"check", "--task", "scaled", "wrong.cpp", "--html", "page.html"});
    EXPECT_EQ(output.status, 1);
    EXPECT_THAT(output.out, HasSubstr("expected"));
    EXPECT_THAT(desk.read("page.html"), HasSubstr("<svg"));
}

} // namespace
} // namespace espgrade::test
