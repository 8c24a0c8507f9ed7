#include "harness/judge/reference_call.hpp"

#include "harness/build/compiler.hpp"
#include "harness/support/errors.hpp"
#include "reference/comparison.hpp"

#include <fmt/core.h>

namespace espgrade {

Call call_reference(Session& session, const Problem& problem) {
    constexpr Seconds patience{600};
    Call call = session.call(problem, patience);
    if (call.stop) {
        const std::optional<Finding>& words = call.stop->last_words;
        throw MachineError(fmt::format("a reference failed on this machine: {}",
                                       words ? words->text : "it was stopped"));
    }
    if (const std::string error = text_of(call.record.unchecked_error); !error.empty()) {
        throw MachineError(fmt::format("a reference failed on this machine with {}", error));
    }
    return call;
}

Call call_reference(Session& session, const Question& question) {
    Call call = call_reference(session, question.problem);
    if (compare(call.map, question.expected, question.problem.grid)) {
        throw MachineError(fmt::format("the references disagree on case {}", question.recipe.name));
    }
    return call;
}

Module yardstick_module(const Platform& platform) {
    return reference_module(platform,
                            platform.target() == Target::gpu ? "gpu-tuned" : "cpu-parallel");
}

} // namespace espgrade
