// What is found in a task's expected values, before any solution is held to them.
#include "harness/course/task_source.hpp"
#include "harness/run/task_program.hpp"
#include "tests/support/own_task.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

constexpr const char* gaps_toml = R"toml(name = "gaps"
signature = "void gaps(unsigned* wide, unsigned char* narrow, int n)"
unit = "G/s"
work = "n"
parameters = [{ name = "n" }, { name = "gap", choices = ["none", "wide", "narrow", "added"] }]
buffers = [
    { name = "wide", type = "unsigned", shape = ["n"], role = "output" },
    { name = "narrow", type = "unsigned char", shape = ["n"], role = "zeroed" },
]
[cases]
small = "n < 1000"
checked = [
    { name = "whole", n = 256 },
    { name = "wide", n = 256, gap = "wide" },
    { name = "narrow", n = 256, gap = "narrow" },
    { name = "added", n = 256, gap = "added" },
]
[cpu]
timed = [{ name = "large-whole", n = 2000 }, { name = "large", n = 2000, gap = "wide" }]
)toml";

/// The right values repeat every byte, so they include whatever marks an element as unset.
constexpr const char* gaps_cpp = R"(#include "problem.h"
void make_inputs(Problem&, Random&) {}
void solve(const Problem& problem, Answer& answer) {
    for (int i = 0; i < problem.n; ++i) {
        if (problem.gap == 3 && i == 7) ++answer.wide[i];
        else if (problem.gap != 1 || i != 5) answer.wide.set(i, i % 256 * 0x01010101U);
        if (problem.gap != 2 || i != 6) ++(answer.narrow[i] = i);
    }
}
)";

TEST(TaskProgram, BlamesTheTaskForAnIntegerThatItLeavesUnset) {
    const TaskDesk desk;
    desk.write("scaled/task.toml", gaps_toml);
    desk.write("scaled/task.cpp", gaps_cpp);
    Assignment assignment = default_assignment(Track::cpu, find_task(desk / "scaled"));
    assignment.cases.added.clear();
    const Platform platform(assignment, {});
    TaskProgram program(platform, assignment.limits);
    std::vector<std::string> failures;
    for (const Case& test_case : all_cases(assignment)) {
        try {
            program.make_problem(test_case, 1);
        } catch (const TaskFailure& failure) {
            failures.emplace_back(failure.what());
        }
    }
    using testing::HasSubstr;
    EXPECT_THAT(failures, testing::ElementsAre(HasSubstr("leaves wide[5] of case wide unset"),
                                               HasSubstr("leaves narrow[6] of case narrow unset"),
                                               HasSubstr("leaves wide[7] of case added unset"),
                                               HasSubstr("leaves wide[5] of case large unset")));
}

} // namespace
} // namespace espgrade::test
