// Ranks, ties and the bonus.
#pragma once

#include "leaderboard/rubric/part_points.hpp"

namespace espgrade {

/// Where a speed stands in a field.
struct TiePosition {
    int rank = 0;
    double speed = 0;         ///< That of the fastest in the tie.
    double fastest = 0;       ///< That of the fastest in the whole field.
    double bonus_by_rank = 0; ///< Only under the rank rule.
};

/// The part of the bonus that the capped rule gives for speed up to the yardstick's.
constexpr double capped_share = 0.9;

/// The factor by which the efficiency thresholds lower the bonus. If the fastest entrant is slower
/// than the yardstick, the thresholds are shares of that entrant's speed, who so always gets 1.
double threshold_factor(const Score& entry, const TiePosition& position, const BonusRules& rules);

/// The rank and the bonus that a timed submission earns in this position.
RankAndBonus rank_and_bonus(const Score& entry, const TiePosition& position,
                            const BonusRules& rules);

/// The speeds of all entrants. They stay sorted, so that trying out a change is cheap.
class Field {
public:
    explicit Field(BonusRules rules, std::span<const Speed> speeds = {});

    void add(Speed speed);
    /// The speed has to be in the field, here and in the next two functions.
    void remove(Speed speed);
    [[nodiscard]] TiePosition position_of(double speed) const;
    [[nodiscard]] RankAndBonus place_of(const Score& entry) const {
        return rank_and_bonus(entry, position_of(entry.speed()), rules_);
    }
    /// The place that a submission would get if it entered, and the `replaced` speeds left.
    [[nodiscard]] RankAndBonus place_if_entered(const Score& score,
                                                const std::vector<Speed>& replaced = {}) const;

    /// The share by which a speed may trail a group's fastest and still tie: the rules' tie_share,
    /// or the field's median uncertainty if that is higher. If each entrant's own uncertainty
    /// counted, unsteady code would tie with faster code.
    [[nodiscard]] double tolerance() const;
    [[nodiscard]] double fastest() const { return speeds_.empty() ? 0 : speeds_.front(); }

private:
    [[nodiscard]] double bonus_by_rank(const TiePosition& position) const;

    BonusRules rules_;
    std::vector<double> speeds_;        ///< The highest first.
    std::vector<double> uncertainties_; ///< The lowest first.
};

} // namespace espgrade
