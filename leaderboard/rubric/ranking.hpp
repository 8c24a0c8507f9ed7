#pragma once

#include "leaderboard/rubric/score.hpp"

namespace espgrade {

struct TiePosition {
    int rank = 0;
    double speed = 0;         ///< That of the fastest in the tie.
    double fastest = 0;       ///< The speed of the whole field's fastest.
    double bonus_by_rank = 0; ///< What the rank rule gives.
};

/// The share by which a speed may trail a group's fastest and still tie. It is one figure for the
/// class, its median uncertainty if that is above the rubric's: were it each entrant's own,
/// unsteady code would tie with faster code.
double tie_tolerance(std::span<const Speed> entrants, double tie_share);

/// One placing for each entrant, in the entrants' order.
std::vector<TiePosition> place(std::span<const Speed> entrants, const BonusRules& rules);

/// The factor of the bonus that the efficiency thresholds give. They are shares of the yardstick's
/// speed, or here of the fastest entrant's if that is lower, so that the fastest always gets 1.
double threshold_factor(const Score& entry, const TiePosition& placing, const BonusRules& rules);

/// The rank and the bonus that a timed submission earns with this placing.
RankAndBonus rank_and_bonus(const Score& entry, const TiePosition& placing,
                            const BonusRules& rules);

/// The entrants with their speeds, placed once.
class PlacedField {
public:
    PlacedField(const std::vector<std::pair<std::string, Speed>>& entrants, BonusRules rules);

    /// A submission that is not its entrant's entry is placed against the field, and moves nobody.
    /// It replaces the entrants in `without`.
    [[nodiscard]] RankAndBonus place_of(const Score& score,
                                        const std::set<std::string>& without = {}) const;
    [[nodiscard]] double tolerance() const { return tie_tolerance(speeds_, rules_.tie_share); }
    [[nodiscard]] double fastest() const {
        return placings_.empty() ? 0 : placings_.front().fastest;
    }

private:
    BonusRules rules_;
    std::multimap<std::string, std::size_t> positions_;
    std::vector<Speed> speeds_;
    std::vector<TiePosition> placings_;
};

/// The part of the bonus that the capped rule gives for speed up to the yardstick's.
constexpr double capped_share = 0.9;

} // namespace espgrade
