#include "harness/run/worker_process.hpp"

#include "harness/compile/platform.hpp"
#include "harness/support/errors.hpp"

#include <fmt/core.h>

namespace espgrade {

namespace {

constexpr Seconds time_for_a_reference{600};

Call require_success(Call call) {
    if (const std::string failure = failure_of(call); !failure.empty()) {
        throw MachineError("a reference failed on this machine: " + failure);
    }
    return call;
}

void require_right(const Call& call, const Problem& problem) {
    if (!call.is_known_right && compare(problem, call.outputs)) {
        throw MachineError(
            fmt::format("the references disagree on case {}", problem.test_case.name));
    }
}

} // namespace

std::string failure_of(const Call& call) {
    return call.early_exit ? call.early_exit->cause({}) : text_of(call.record.unchecked_error);
}

Call call_reference(WorkerProcess& worker, const Problem& problem, bool is_checked) {
    Call call = require_success(worker.call(problem, time_for_a_reference));
    if (is_checked) {
        require_right(call, problem);
    }
    return call;
}

Call call_reference(WorkerProcess& worker, const Burst& burst, bool is_checked) {
    Call call = require_success(worker.call(burst, time_for_a_reference));
    if (is_checked) {
        require_right(call, *burst.problems[call.position]);
    }
    return call;
}

} // namespace espgrade
