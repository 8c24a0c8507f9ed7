#include "harness/dispatch/retimings.hpp"

#include "leaderboard/records/counting_result.hpp"

namespace espgrade {

Harvest with_retimings_apart(Harvest harvest, const History& history,
                             const std::set<SubmissionId>& judged_now) {
    const Decision* freeze = history.freeze();
    for (auto& [id, run] : std::exchange(harvest.results, {})) {
        const auto [known, is_final] = counting_result(*history.submission(id), run.machine.setup);
        if (!is_final || !judges_student(run.verdict) || run.waivers != known->waivers ||
            (run.timing.empty() && judged_now.contains(id))) {
            harvest.results[id] = std::move(run);
        } else if (known->measurement &&
                   (freeze == nullptr ||
                    (known->id > freeze->field.last_result && !known->measurement->interleaved))) {
            harvest.retimings[known->id] = std::move(run);
        }
    }
    return harvest;
}

} // namespace espgrade
