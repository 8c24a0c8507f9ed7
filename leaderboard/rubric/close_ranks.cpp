#include "leaderboard/rubric/close_ranks.hpp"

namespace espgrade {

namespace {

std::vector<Score> entries_in_mixed_groups(const Standings& standings) {
    constexpr UnixTime half_a_day = UnixTime{12} * 3600;
    constexpr double least_closeness = 0.015;
    using Entrant = std::pair<Measurement, const Score*>;
    std::vector<Entrant> entrants;
    for (const Standing& row : standings.rows) {
        if (const std::optional<Score>& entry = row.taken[Part::bonus];
            entry && entry->measurement) {
            entrants.emplace_back(*entry->measurement, &*entry);
        }
    }
    if (entrants.empty() || standings.frozen_at) {
        return {};
    }
    const auto speed = [](const Entrant& entrant) { return entrant.first.speed.gevals_per_second; };
    const auto time = [](const Entrant& entrant) { return entrant.first.measured_at; };
    std::ranges::sort(entrants, std::greater{}, speed);
    const auto [earliest, latest] = std::ranges::minmax(entrants, {}, time);
    const double closeness = time(latest) - time(earliest) > half_a_day
                                 ? 1
                                 : std::max(2 * standings.tie_tolerance, least_closeness);

    std::vector<Score> unsettled;
    for (auto first = entrants.begin(); first != entrants.end();) {
        auto end = first + 1;
        while (end != entrants.end() && speed(*end) >= speed(*(end - 1)) * (1 - closeness)) {
            ++end;
        }
        const bool timed_together = std::all_of(first, end, [&](const Entrant& entrant) {
            return entrant.first.interleaved && entrant.first.series == first->first.series;
        });
        if (!timed_together) {
            std::transform(first, end, std::back_inserter(unsettled),
                           [](const Entrant& entrant) { return *entrant.second; });
        }
        first = end;
    }
    return unsettled;
}

} // namespace

std::map<SubmissionId, ResultId> unsettled_timings(const Standings& standings,
                                                   const std::function<bool(SubmissionId)>& joins) {
    std::vector<Score> scores = entries_in_mixed_groups(standings);
    for (const Standing& row : standings.rows) {
        for (const Part part : {Part::efficient, Part::bonus}) {
            const std::optional<Score>& score = row.taken[part];
            if (score && score->measurement && !score->measurement->interleaved) {
                scores.push_back(*score);
            }
        }
    }
    for (const Standing& row : standings.rows) {
        const std::optional<Score>& entry = row.taken[Part::bonus];
        if (!scores.empty() && !standings.frozen_at && entry && joins && joins(entry->submission)) {
            scores.push_back(*entry);
        }
    }
    std::map<SubmissionId, ResultId> results;
    for (const Score& score : scores) {
        results[score.submission] = score.result ? score.result->id : 0;
    }
    return results;
}

} // namespace espgrade
