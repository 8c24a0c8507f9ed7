// What a freeze keeps, so that nothing that happens later can move a rank or a bonus.
#pragma once

#include "leaderboard/records/result.hpp"

#include <map>
#include <optional>

namespace espgrade {

enum class BonusRule : std::uint8_t {
    proportional, ///< By speed, as a share of the fastest entrant's.
    by_rank,      ///< Evenly by rank, among those at or above the mean speed.
    capped,       ///< Proportional, but speed beyond the yardstick's decides only a tenth.
};

template <> inline constexpr std::array enum_names<BonusRule>{"proportional", "rank", "capped"};

struct BonusRules {
    BonusRule rule = BonusRule::proportional;
    double points = 0;
    double tie_share = 0;
    /// Whether the fastest entrant stands in for a yardstick that is faster. False only in the
    /// freezes of releases up to 1.0, which keep their points.
    bool follows_fastest = true;

    bool operator==(const BonusRules&) const = default;
};

/// An entrant's outcome in the ranking.
struct RankAndBonus {
    int rank = 0;
    double ranked_speed = 0; ///< That of the fastest in the tie.
    double bonus = 0;
};

struct FrozenEntry {
    std::string student;
    Speed speed;
    std::optional<RankAndBonus> place{}; ///< Schema version 1 stored neither this nor the next.
    SubmissionId submission = 0;
};

/// The class as it stood when the ranking was made final.
struct FrozenField {
    std::map<Setup, double> yardstick_speeds;
    std::set<Setup> card_clocks; ///< The setups whose speeds are by the card's clock.
    bool knows_bursts = false;   ///< Before schema version 3, every timing was of single calls.
    std::vector<FrozenEntry> entries;
    std::optional<BonusRules> rules; ///< Schema version 1 did not store them.
    /// Higher ids came after the freeze.
    SubmissionId last_submission = 0;
    ResultId last_result = 0;
};

} // namespace espgrade
