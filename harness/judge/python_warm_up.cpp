#include "harness/judge/python_warm_up.hpp"

#include "harness/run/worker_process.hpp"
#include "harness/support/parallel.hpp"

#include <atomic>

namespace espgrade {

void warm_up_python(const JudgeContext& context, const Module& module, int most_processes) {
    // Without its kernels, host code may wait for a result that never comes. The time that the
    // compilers take is added to this.
    constexpr Seconds limit_for_host_code{1};
    if (!module.python || !module.python->has_cache || !context.platform.backend->is_timed()) {
        return;
    }
    const std::vector<Case> cases = all_cases(context.assignment);
    // Triton compiles a kernel anew for sizes that are 1, or multiples of 16. The others do not.
    const int processes =
        std::ranges::count(module.python->imports, "triton") > 0 ? most_processes : 1;
    // They share the cache, so all have to start before any of them loads the student's code.
    std::vector<std::unique_ptr<WorkerProcess>> workers(static_cast<std::size_t>(processes));
    for_each_parallel(workers.size(), processes, [&](std::size_t i) {
        workers[i] = std::make_unique<WorkerProcess>(
            context.platform, context.assignment.limits, module, cases,
            WorkerOptions{.is_timed = false, .new_memory = NewMemory::zeros, .fills_cache = true});
    });
    std::atomic<std::size_t> next = 0;
    for_each_parallel(workers.size(), processes, [&](std::size_t i) {
        for (std::size_t own = next++; own < cases.size(); own = next++) {
            if (workers[i]->call_without_kernels(cases[own], limit_for_host_code).early_exit) {
                break;
            }
        }
        workers[i].reset();
    });
}

} // namespace espgrade
