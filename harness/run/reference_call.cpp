#include "harness/run/worker_process.hpp"

#include "harness/support/errors.hpp"

#include <fmt/core.h>

namespace espgrade {

namespace {

constexpr Seconds time_for_a_reference{600};

/// `problem` is null if the outputs are not to be checked.
Call require_success(Call call, const Problem* problem) {
    if (const std::string failure = failure_of(call); !failure.empty()) {
        throw MachineError("a reference failed on this machine: " + failure);
    }
    if (problem != nullptr && compare(*problem, call.outputs)) {
        throw MachineError(
            fmt::format("the references disagree on case {}", problem->test_case.name));
    }
    return call;
}

} // namespace

std::string failure_of(const Call& call) {
    return call.early_exit ? call.early_exit->cause({}) : text_of(call.record.unchecked_error);
}

Call call_reference(WorkerProcess& worker, const Problem& problem, bool is_checked) {
    return require_success(worker.call(problem, time_for_a_reference),
                           is_checked ? &problem : nullptr);
}

Call call_reference(WorkerProcess& worker, Burst burst, bool is_checked) {
    burst.is_judged = is_checked;
    burst.asks_checker = burst.problems.size() == 1 && burst.problems.front() == burst.decoy;
    Call call = worker.call(burst, time_for_a_reference);
    const SharedProblem problem =
        is_checked && !call.is_known_right ? with_data(burst.problems[call.position]) : nullptr;
    return require_success(std::move(call), problem.get());
}

} // namespace espgrade
