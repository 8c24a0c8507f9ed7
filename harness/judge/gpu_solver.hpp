// Large cases are solved by the task's expected.cu, which is held to its CPU solution.
#pragma once

#include "harness/run/task_program.hpp"
#include "harness/run/worker_process.hpp"

namespace espgrade {

/// Starts its process when it is first asked. Any thread may call.
class GpuSolver {
public:
    /// `cases` are all that it may be asked for. By default, `module` is the backend's exact
    /// reference.
    GpuSolver(const Platform& platform, const Limits& limits, std::span<const Case> cases,
              std::optional<Module> module = {});

    /// The bytes of each buffer's expected values. Throws a MachineError.
    Outputs solve(const Problem& problem);

private:
    const Platform& platform_;
    const Limits& limits_;
    std::optional<Module> module_;
    std::vector<Case> cases_;
    std::mutex mutex_;
    std::optional<WorkerProcess> worker_;
};

/// Whether the CPU can solve a part of such a problem for much less than the whole.
bool can_be_sampled(const Case& test_case);

/// Holds the problem's expected values to the task's CPU solution, at the corners of its first
/// output and at elements drawn from `seed`. Gives an element where they disagree, as "grid[7]".
std::optional<std::string> cross_check(TaskProgram& program, const Problem& problem,
                                       std::uint64_t seed);

} // namespace espgrade
