#include "harness/run/worker_process.hpp"

#include "harness/compile/platform.hpp"
#include "harness/support/errors.hpp"

#include <fmt/core.h>

namespace espgrade {

namespace {

constexpr Seconds time_for_a_reference{600};

Call require_success(Call call) {
    if (call.early_exit) {
        const std::optional<Finding>& words = call.early_exit->last_report;
        throw MachineError(fmt::format("a reference failed on this machine: {}",
                                       words ? words->text : "it was stopped"));
    }
    if (const std::string error = text_of(call.record.unchecked_error); !error.empty()) {
        throw MachineError(fmt::format("a reference failed on this machine with {}", error));
    }
    return call;
}

void require_right(const Call& call, const Problem& problem) {
    if (!call.is_known_right && compare(problem, call.outputs)) {
        throw MachineError(fmt::format("the references disagree on case {}", problem.recipe.name));
    }
}

} // namespace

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
