#include "harness/run/worker_process.hpp"

#include "harness/compile/platform.hpp"
#include "harness/support/errors.hpp"
#include "reference/comparison.hpp"

#include <fmt/core.h>

namespace espgrade {

Call call_reference(WorkerProcess& worker, const Problem& problem) {
    constexpr Seconds patience{600};
    Call call = worker.call(problem, patience);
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

Call call_reference(WorkerProcess& worker, const SolvedProblem& solved) {
    Call call = call_reference(worker, solved.problem);
    if (compare(call.map, solved.expected, solved.problem.grid)) {
        throw MachineError(fmt::format("the references disagree on case {}", solved.recipe.name));
    }
    return call;
}

} // namespace espgrade
