#include "leaderboard/rubric/close_ranks.hpp"

namespace espgrade {

std::vector<Standing> unsettled_entrants(const Standings& standings) {
    constexpr UnixTime half_a_day = UnixTime{12} * 3600;
    constexpr double least_closeness = 0.015;
    using Entrant = std::pair<Measurement, const Standing*>;
    std::vector<Entrant> entrants;
    for (const Standing& row : standings.rows) {
        if (row.measurement) {
            entrants.emplace_back(*row.measurement, &row);
        }
    }
    if (entrants.empty()) {
        return {};
    }
    const auto speed = [](const Entrant& entrant) { return entrant.first.speed.gevals_per_second; };
    const auto time = [](const Entrant& entrant) { return entrant.first.measured_at; };
    std::ranges::sort(entrants, std::greater{}, speed);
    const auto [earliest, latest] = std::ranges::minmax(entrants, {}, time);
    const double closeness = time(latest) - time(earliest) > half_a_day
                                 ? 1
                                 : std::max(2 * standings.tie_tolerance, least_closeness);

    std::vector<Standing> unsettled;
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

} // namespace espgrade
