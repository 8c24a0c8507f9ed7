#include "leaderboard/rubric/counting_setup.hpp"

#include "leaderboard/rubric/rubric.hpp"

#include <tuple>

namespace espgrade {

std::optional<Setup> counting_setup(const History& history, const std::string& settings,
                                    const std::string& device_part) {
    struct Use {
        bool has_judged = false;
        bool is_real = false;
        ResultId latest = 0;
    };
    std::map<Setup, Use> uses;
    std::map<std::string, ResultId> first_results;
    for (const SubmissionHistory& submission : history.submissions) {
        for (const ResultSummary& result : submission.results) {
            // A machine that has only failed must not become the one whose results count.
            if (result.verdict == Verdict::machine_error || result.verdict == Verdict::missing) {
                continue;
            }
            Use& use = uses[result.setup];
            use.latest = std::max(use.latest, result.id);
            if (judges_student(result.verdict)) {
                use.has_judged = true;
                use.is_real = is_real_device(result.target);
                ResultId& first =
                    first_results.try_emplace(result.setup.device, result.id).first->second;
                first = std::min(first, result.id);
            }
        }
    }
    std::erase_if(uses,
                  [&](const auto& use) { return !names_device(device_part, use.first.device); });
    const auto best = std::ranges::max_element(uses, {}, [&](const auto& entry) {
        const auto& [setup, use] = entry;
        return std::tuple(use.is_real, setup.settings == settings, use.has_judged,
                          -first_results[setup.device], use.latest);
    });
    return best != uses.end() ? std::optional(best->first) : std::nullopt;
}

} // namespace espgrade
