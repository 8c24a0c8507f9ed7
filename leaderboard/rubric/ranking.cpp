#include "leaderboard/rubric/ranking.hpp"

#include <algorithm>
#include <numeric>

namespace espgrade {
namespace {

void award_proportionally(std::vector<Placing>& placings, const Rubric& rubric) {
    const double fastest =
        std::ranges::max(placings, {}, &Placing::gevals_per_second).gevals_per_second;
    for (Placing& placing : placings) {
        placing.full_bonus = rubric.bonus_points * placing.gevals_per_second / fastest;
    }
}

void award_by_rank(std::vector<Placing>& placings, const Rubric& rubric) {
    double mean = 0;
    for (const Placing& placing : placings) {
        mean += placing.gevals_per_second / static_cast<double>(placings.size());
    }
    // The mean of equal speeds may round to just above them.
    const auto qualifies = [&](const Placing& placing) {
        return placing.gevals_per_second >= mean * (1 - 1e-12);
    };
    const auto steps = static_cast<double>(std::ranges::count_if(placings, qualifies) - 1);
    const double span = std::max(rubric.bonus_points - 1, 0.0);
    for (Placing& placing : placings) {
        if (qualifies(placing)) {
            placing.full_bonus =
                rubric.bonus_points - span * (placing.rank - 1) / std::max(steps, 1.0);
        }
    }
}

} // namespace

double tie_tolerance(std::span<const Speed> entrants, const Rubric& rubric) {
    if (entrants.empty()) {
        return rubric.tie_share;
    }
    std::vector<double> uncertainties(entrants.size());
    std::ranges::transform(entrants, uncertainties.begin(), &Speed::uncertainty);
    std::ranges::sort(uncertainties);
    return std::max(rubric.tie_share, uncertainties[(uncertainties.size() - 1) / 2]);
}

std::vector<Placing> place(std::span<const Speed> entrants, const Rubric& rubric) {
    if (entrants.empty()) {
        return {};
    }
    std::vector<std::size_t> order(entrants.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater{},
                      [&](std::size_t i) { return entrants[i].gevals_per_second; });

    const double tolerance = tie_tolerance(entrants, rubric);
    std::vector<Placing> placings(entrants.size());
    Placing leader;
    int position = 0;
    for (const std::size_t i : order) {
        const double speed = entrants[i].gevals_per_second;
        if (++position == 1 || speed < leader.gevals_per_second * (1 - tolerance)) {
            leader = {position, speed};
        }
        placings[i] = leader;
    }

    if (rubric.bonus_rule == BonusRule::by_rank) {
        award_by_rank(placings, rubric);
    } else {
        award_proportionally(placings, rubric);
    }
    return placings;
}

double bonus_of(const Placing& placing, double efficiency_share, const Rubric& rubric) {
    return round_points(placing.full_bonus *
                        (rubric.bonus_rule == BonusRule::by_rank ? 1 : efficiency_share));
}

} // namespace espgrade
