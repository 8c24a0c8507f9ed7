#include "leaderboard/records/counting_result.hpp"

#include <tuple>

namespace espgrade {

CountingResult counting_result(const SubmissionHistory& submission, const Setup& setup,
                               ResultId last) {
    const auto is_final = [&](const ResultSummary& result) {
        return result.verdict == Verdict::missing ||
               (result.setup == setup && result.target != Target::emulated &&
                judges_student(result.verdict) && result.waivers == submission.waivers);
    };
    const auto precedence = [&](const ResultSummary& result) {
        return std::tuple(is_final(result), judges_student(result.verdict),
                          result.waivers == submission.waivers, result.target != Target::emulated,
                          result.id);
    };
    const ResultSummary* counting = nullptr;
    for (const ResultSummary& result : submission.results) {
        if (result.id <= last &&
            (counting == nullptr || precedence(result) > precedence(*counting))) {
            counting = &result;
        }
    }
    return {counting, counting != nullptr && is_final(*counting)};
}

bool needs_run(const SubmissionHistory& submission, Target target, const Setup& setup) {
    // The emulator's results are never final, but it adds nothing to a run under the same rules.
    const auto leaves_nothing_to_emulate = [&](const ResultSummary& result) {
        return result.setup.settings == setup.settings && result.waivers == submission.waivers &&
               result.verdict != Verdict::machine_error;
    };
    return !submission.is_void && !counting_result(submission, setup).is_final &&
           (target != Target::emulated ||
            std::ranges::none_of(submission.results, leaves_nothing_to_emulate));
}

} // namespace espgrade
