// Runs a task's own code: its generator, its solution, its checker and its causes of a wrong
// answer. That code is an instructor's, so it runs in the sandbox too, in processes that no
// student's code is in.
#pragma once

#include "harness/compile/platform.hpp"
#include "harness/task/problem.hpp"

#include <mutex>

namespace espgrade {

class TaskMemory;

/// Any thread may call the methods. They all throw a MachineError if the task's code fails.
class TaskProgram {
public:
    TaskProgram(const Platform& platform, const Limits& limits)
        : platform_(platform), limits_(limits) {}

    /// Returns the bytes of each buffer's expected values, in place of the task's CPU solution.
    using Solver = std::function<Outputs(const Problem&)>;

    Problem make_problem(const Case& test_case, std::uint64_t seed, const Solver& solver = {});
    /// Makes a problem without expected values, for a call that nobody judges.
    Problem make_inputs(const Case& test_case, std::uint64_t seed);
    /// Solves the problem's inputs on the CPU. With `indices`, only those elements of the first
    /// output are set.
    Problem solve_at(const Problem& problem, std::span<const std::size_t> indices);

    /// Asking takes a process, whose failure would name `test_case`.
    TaskTraits traits(const Case& test_case);

    /// The numbers of an element of this output. A structure that is not plain counts as one.
    std::vector<FieldPlace> fields_of(const Case& test_case, std::size_t buffer);

    /// Sets Problem::check, if the task judges in code. make_problem() does so by itself. The
    /// problem must not outlive this object.
    void attach_check(Problem& problem);

    struct Failure {
        const Problem& problem;
        const Outputs& outputs;
    };
    /// Asks the task for the cause of these wrong answers. The smallest has to come first.
    std::optional<Note> likely_cause(std::span<const Failure> failures);

private:
    struct Host {
        std::unique_ptr<ScratchFolder> scratch;
        Descriptor channel;
        std::unique_ptr<Process> process;
    };

    Host take_host();
    TaskReply describe(const Case& test_case, std::size_t buffer);
    /// What the task's code has to say about these outputs. Empty if they are right.
    std::string check(const Problem& problem, const Outputs& outputs);
    TaskReply run(TaskRequest request, const TaskMemory& memory, const Case& test_case);

    const Platform& platform_;
    const Limits& limits_;
    std::mutex mutex_;
    std::vector<Host> idle_hosts_;
    std::optional<TaskTraits> traits_;
};

} // namespace espgrade
