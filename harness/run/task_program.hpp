// Runs a task's own code: its generator, its solution and its causes of a wrong answer. That code
// is an instructor's, so it runs in the sandbox too, in processes that no student's code is in.
#pragma once

#include "harness/compile/platform.hpp"
#include "harness/task/problem.hpp"

#include <mutex>
#include <set>

namespace espgrade {

class TaskMemory;

/// Any thread may call. Every method throws a MachineError.
class TaskProgram {
public:
    TaskProgram(const Platform& platform, const Limits& limits)
        : platform_(platform), limits_(limits) {}

    /// Gives the bytes of each buffer's expected values in place of the task's CPU solution.
    using Solver = std::function<Outputs(const Problem&)>;

    Problem make_problem(const Case& test_case, std::uint64_t seed, const Solver& solver = {});
    /// For a call that nobody judges. It has no expected values.
    Problem make_inputs(const Case& test_case, std::uint64_t seed);
    /// The same inputs, solved on the CPU. With `indices`, only those of the first output are set.
    Problem solve_at(const Problem& problem, std::span<const std::size_t> indices);

    struct Failure {
        const Problem& problem;
        const Outputs& outputs;
    };
    /// What the task makes of these wrong answers, which come smallest first.
    std::optional<Note> likely_cause(std::span<const Failure> failures);

private:
    struct Host {
        std::unique_ptr<ScratchFolder> scratch;
        Descriptor channel;
        std::unique_ptr<Process> process;
    };

    Host take_host();
    /// Only a second solve shows for certain that an integer is left unset. A timed case has
    /// thousands of problems, so without a sign of that, each small case gets one just once.
    bool needs_second_solve(const Problem& problem);
    TaskReply run(TaskRequest request, const TaskMemory& memory, const Case& test_case);

    const Platform& platform_;
    const Limits& limits_;
    std::mutex mutex_;
    std::vector<Host> idle_hosts_;
    std::set<std::string> solved_twice_; ///< Cases, by name.
};

} // namespace espgrade
