#include "harness/course/task_source.hpp"
#include "harness/support/embedded.hpp"
#include "harness/task/formula.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

/// What `task new` writes, with one change.
Task template_with(const std::string& name, std::string_view from, std::string_view to) {
    TaskFiles files;
    for (const char* file : {"task.toml", "task.cpp", "yardstick.cu", "statement.md"}) {
        files[file] = embedded_file(std::string("template/") + file);
    }
    EXPECT_THAT(files[name], testing::HasSubstr(std::string(from)));
    files[name] = replace_all(files[name], from, to);
    return read_task(files, "mine");
}

TEST(Formulas, FollowTheUsualPrecedence) {
    for (const auto& [formula, value] : {std::pair("n * (n - 1) / 2", 21.0),
                                         {"2 + 3 * 4 - -1", 15},
                                         {"n - 2 - 1", 4},
                                         {"n / 2", 3.5},
                                         {"n // 2 * 2 + n % 2", 7},
                                         {"order + 1e3", 1002},
                                         {"n < 3 and n < 4 or n >= 7", 1},
                                         {"n != 7 or order == 3", 0}}) {
        EXPECT_EQ(evaluate(formula, {{"n", 7}, {"order", 2}}), value) << formula;
    }
}

TEST(Formulas, ChainComparisonsAsMathematicsDoes) {
    for (const auto& [formula, value] : {std::pair("1 <= n <= 100", 0),
                                         {"1 <= n <= 1024", 1},
                                         {"2000 > n > 5", 1},
                                         {"n == 1024 == n", 1},
                                         {"1 < 2 < n / 2 < 500", 0},
                                         {"2000 < n < 3000 or 1 < 2", 1},
                                         {"1 < n and n < 2 < 3", 0},
                                         {"(1 <= n) <= 100", 1}}) {
        EXPECT_EQ(evaluate(formula, {{"n", 1024}}), value) << formula;
    }
}

TEST(Formulas, SayWhereTheyGoWrong) {
    for (const auto& [formula, cause] : {std::pair<std::string, std::string>("n *", "at its end"),
                                         {"", "at its end"},
                                         {"(n", "')'"},
                                         {"m + 1", "a name (n) at 'm + 1'"},
                                         {"nan", "a name (n)"},
                                         {"n ^ 2", "an operator"},
                                         {std::string(5000, '('), "longer than"}}) {
        EXPECT_THAT(([text = formula] { evaluate(text, {{"n", 7}}); }),
                    testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
    }
}

TEST(TaskFile, NamesTheLineAndTheCause) {
    struct Mistake {
        const char* from;
        const char* to;
        const char* line;
        const char* cause;
    };
    for (const Mistake& mistake :
         {Mistake{"title", "titel", "line 3", "not a known key"},
          {"float scale,", "float factor,", "line 4", "neither a buffer nor a parameter"},
          {"void scaled", "Unknown scaled", "line 4", "has to return void"},
          {R"(work = "n")", R"(work = "size")", "line 7", "a number or a name"},
          {R"("x", type = "float")", R"("x", type = "quarter")", "line 15",
           "has to be float, double"},
          {R"(name = "y")", R"(name = "x")", "line 16", "is taken"},
          {R"(role = "updated")", R"(role = "inout")", "line 16", "one of: input, scratch"},
          {R"(role = "updated")", R"(role = "input")", "line 14", "needs an output"},
          {"n >= 1", "n % 2 == 0", "line 21", "case one breaks the task's promise that n % 2"},
          {R"(["n"], role = "input")", R"(["n / 2"], role = "input")", "line 21", "a size of 0.5"},
          {R"(["n"], role = "input")", R"(["n", "n"], role = "input")", "line 33", "16 GiB"},
          {"n = 1024", "m = 1024", "line 22", "'n'"},
          {"n = 1024", "n = 10.5", "line 22", "whole"},
          {"const float* x, ", "", "line 4", "lacks the buffer x"},
          {"int n)", "int n /* size */)", "line 4", "no comment"},
          {"title = \"Scaled sum\"", "header = 'types.h'", "line 3", "not in the task's folder"},
          {"[cases]", "[cases]\ndescribe = '{N} elements'", "line 20", "a parameter's name"},
          {R"("round")", R"("one")", "line 22", "the name of two cases"}}) {
        EXPECT_THAT([&] { template_with("task.toml", mistake.from, mistake.to); },
                    testing::ThrowsMessage<InputError>(testing::AllOf(
                        testing::HasSubstr("mine/task.toml"), testing::HasSubstr(mistake.line),
                        testing::HasSubstr(mistake.cause))));
    }
}

TEST(TaskFile, TakesATypeWhoseNameStartsWithAnUnderscore) {
    const Task task =
        template_with("task.toml", R"("x", type = "float")", R"("x", type = "__half", bytes = 2)");
    EXPECT_EQ(task.buffers.front().unsized.type.name, "__half");
}

TEST(TaskFile, OnlyWhatCanChangeAResultChangesItsDigest) {
    const std::string usual = template_with("task.toml", "Scaled", "Scaled").digest;
    EXPECT_EQ(template_with("task.toml", "Scaled sum", "Axpy").digest, usual);
    EXPECT_EQ(template_with("statement.md", "Add", "Please add").digest, usual);
    EXPECT_EQ(template_with("task.cpp", "// Draw", "\n\n  // Take").digest, usual);
    EXPECT_NE(template_with("task.cpp", "8 * 0x1p-24", "9 * 0x1p-24").digest, usual);
    EXPECT_NE(template_with("yardstick.cu", "256", "128").digest, usual);
    EXPECT_NE(template_with("task.toml", R"(role = "input")", R"(role = "scratch")").digest, usual);
}

TEST(TaskFile, OfEachBuiltInTaskHasAStatement) {
    EXPECT_THAT(built_in_task_names(),
                testing::ElementsAre("coulomb", "averages", "b-spline", "galaxies",
                                     "matrix-product", "relaxation", "savings", "vector-sum"));
    for (const std::string& name : built_in_task_names()) {
        EXPECT_NE(built_in_task(name)->file("statement.md"), "") << name;
        // Only a device's driver can compile OpenCL, so those references alone ship as source.
        for (const auto& [reference, file] : reference_sources(built_in_task(name)->files)) {
            EXPECT_THAT(file, testing::EndsWith(".cl")) << name;
        }
    }
}

} // namespace
} // namespace espgrade::test
