#include "leaderboard/rubric/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace espgrade {
namespace {

void award_by_rank(std::vector<TiePosition>& placings, double points) {
    double mean = 0;
    for (const TiePosition& placing : placings) {
        mean += placing.speed / static_cast<double>(placings.size());
    }
    // The mean of equal speeds may round to just above them.
    const auto qualifies = [&](const TiePosition& placing) {
        return placing.speed >= mean * (1 - 1e-12);
    };
    const auto steps = static_cast<double>(std::ranges::count_if(placings, qualifies) - 1);
    const double span = std::max(points - 1, 0.0);
    for (TiePosition& placing : placings) {
        if (qualifies(placing)) {
            placing.bonus_by_rank = points - span * (placing.rank - 1) / std::max(steps, 1.0);
        }
    }
}

} // namespace

double tie_tolerance(std::span<const Speed> entrants, double tie_share) {
    if (entrants.empty()) {
        return tie_share;
    }
    std::vector<double> uncertainties(entrants.size());
    std::ranges::transform(entrants, uncertainties.begin(), &Speed::uncertainty);
    std::ranges::sort(uncertainties);
    return std::max(tie_share, uncertainties[(uncertainties.size() - 1) / 2]);
}

std::vector<TiePosition> place(std::span<const Speed> entrants, const BonusRules& rules) {
    if (entrants.empty()) {
        return {};
    }
    std::vector<std::size_t> order(entrants.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater{}, [&](std::size_t i) { return entrants[i].value; });

    const double tolerance = tie_tolerance(entrants, rules.tie_share);
    std::vector<TiePosition> placings(entrants.size());
    TiePosition leader;
    int position = 0;
    for (const std::size_t i : order) {
        const double speed = entrants[i].value;
        if (++position == 1 || speed < leader.speed * (1 - tolerance)) {
            leader = {position, speed, entrants[order.front()].value};
        }
        placings[i] = leader;
    }
    award_by_rank(placings, rules.points);
    return placings;
}

double threshold_factor(const Score& entry, const TiePosition& placing, const BonusRules& rules) {
    const double to_tie = placing.speed / entry.speed();
    if (!rules.follows_fastest) {
        return efficiency_share(entry.speeds, to_tie);
    }
    // On several machines, the fastest by the sum may still be weak on one of them.
    if (placing.speed >= placing.fastest) {
        return 1;
    }
    const double lift = std::max(entry.sum_of(&RatedSpeed::threshold_base) / placing.fastest, 1.0);
    return efficiency_share(entry.speeds, to_tie * lift);
}

RankAndBonus rank_and_bonus(const Score& entry, const TiePosition& placing,
                            const BonusRules& rules) {
    const double speed = placing.speed;
    double share = speed / placing.fastest;
    if (rules.rule == BonusRule::capped) {
        const double cap = std::min(placing.fastest, entry.sum_of(&RatedSpeed::cap));
        share = std::lerp(share, std::min(speed / cap, 1.0), capped_share);
    }
    const double bonus = rules.rule == BonusRule::by_rank
                             ? placing.bonus_by_rank
                             : rules.points * share * threshold_factor(entry, placing, rules);
    return {placing.rank, speed, round_points(bonus)};
}

PlacedField::PlacedField(const std::vector<std::pair<std::string, Speed>>& entrants,
                         BonusRules rules)
    : rules_(rules) {
    for (const auto& [entrant, speed] : entrants) {
        positions_.emplace(entrant, speeds_.size());
        speeds_.push_back(speed);
    }
    placings_ = place(speeds_, rules_);
}

RankAndBonus PlacedField::place_of(const Score& score, const std::set<std::string>& without) const {
    // A roster may have shown since a freeze that two entrants are one student.
    for (auto [own, end] = positions_.equal_range(score.entrant); own != end && without.empty();
         ++own) {
        if (speeds_[own->second].value == score.speed()) {
            return rank_and_bonus(score, placings_[own->second], rules_);
        }
    }
    std::vector<Speed> field{score.measured()};
    for (const auto& [entrant, position] : positions_) {
        if (!without.contains(entrant)) {
            field.push_back(speeds_[position]);
        }
    }
    return rank_and_bonus(score, place(field, rules_).front(), rules_);
}

} // namespace espgrade
