#include "leaderboard/rubric/ranking.hpp"

#include <cmath>
#include <numeric>

namespace espgrade {

double threshold_factor(const Score& entry, const TiePosition& position, const BonusRules& rules) {
    const double to_tie = position.speed / entry.speed();
    if (!rules.follows_fastest) {
        return efficiency_share(entry.speeds, to_tie);
    }
    // On several machines, the fastest by the sum may still be weak on one of them.
    if (position.speed >= position.fastest) {
        return 1;
    }
    const double lift = std::max(entry.sum_of(&RatedSpeed::threshold_base) / position.fastest, 1.0);
    return efficiency_share(entry.speeds, to_tie * lift);
}

RankAndBonus rank_and_bonus(const Score& entry, const TiePosition& position,
                            const BonusRules& rules) {
    const double speed = position.speed;
    double share = speed / position.fastest;
    if (rules.rule == BonusRule::capped) {
        const double cap = std::min(position.fastest, entry.sum_of(&RatedSpeed::cap));
        share = std::lerp(share, std::min(speed / cap, 1.0), capped_share);
    }
    const double bonus = rules.rule == BonusRule::by_rank
                             ? position.bonus_by_rank
                             : rules.points * share * threshold_factor(entry, position, rules);
    return {position.rank, speed, round_points(bonus)};
}

Field::Field(BonusRules rules, std::span<const Speed> speeds) : rules_(rules) {
    for (const Speed speed : speeds) {
        add(speed);
    }
}

void Field::add(Speed speed) {
    speeds_.insert(std::ranges::upper_bound(speeds_, speed.value, std::greater{}), speed.value);
    uncertainties_.insert(std::ranges::upper_bound(uncertainties_, speed.uncertainty),
                          speed.uncertainty);
}

void Field::remove(Speed speed) {
    speeds_.erase(std::ranges::lower_bound(speeds_, speed.value, std::greater{}));
    uncertainties_.erase(std::ranges::lower_bound(uncertainties_, speed.uncertainty));
}

double Field::tolerance() const {
    return std::max(rules_.tie_share,
                    uncertainties_.empty() ? 0 : uncertainties_[(uncertainties_.size() - 1) / 2]);
}

TiePosition Field::position_of(double speed) const {
    const double least_share = 1 - tolerance();
    // Each tie starts with the first speed that is too slow for the tie before it.
    auto leader = speeds_.begin();
    while (speed < *leader * least_share) {
        const double least = *leader * least_share;
        leader = std::find_if(leader, speeds_.end(), [&](double other) { return other < least; });
    }
    TiePosition position{static_cast<int>(leader - speeds_.begin()) + 1, *leader, fastest()};
    position.bonus_by_rank = rules_.rule == BonusRule::by_rank ? bonus_by_rank(position) : 0;
    return position;
}

double Field::bonus_by_rank(const TiePosition& position) const {
    const double least_share = 1 - tolerance();
    std::vector<double> tied = speeds_; // Each has the speed of the fastest in its tie.
    for (std::size_t i = 1; i < tied.size(); ++i) {
        tied[i] = tied[i] < tied[i - 1] * least_share ? tied[i] : tied[i - 1];
    }
    // The mean of equal speeds may round to just above them.
    const double mean =
        std::reduce(tied.begin(), tied.end()) / static_cast<double>(tied.size()) * (1 - 1e-12);
    const auto steps = std::ranges::count_if(tied, [&](double speed) { return speed >= mean; }) - 1;
    const double span = std::max(rules_.points - 1, 0.0);
    return position.speed < mean ? 0
                                 : rules_.points - span * (position.rank - 1) /
                                                       std::max(static_cast<double>(steps), 1.0);
}

RankAndBonus Field::place_if_entered(const Score& score, const std::vector<Speed>& replaced) const {
    Field changed = *this;
    for (const Speed speed : replaced) {
        changed.remove(speed);
    }
    changed.add(score.measured());
    return changed.place_of(score);
}

} // namespace espgrade
