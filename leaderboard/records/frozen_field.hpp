// What a freeze keeps, so that nothing that happens later can move a rank or a bonus.
#pragma once

#include "leaderboard/records/result.hpp"

#include <map>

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
    /// Whether the fastest entrant stands in for a yardstick that is faster. A freeze may have
    /// been made without that rule.
    bool follows_fastest = true;

    bool operator==(const BonusRules&) const = default;
};

/// An entrant's outcome in the ranking.
struct RankAndBonus {
    int rank = 0;
    double ranked_speed = 0; ///< That of the fastest in the tie.
    double bonus = 0;
};

/// One row of a final ranking. Each member of a team has one.
struct FrozenEntry {
    std::string student;
    Speed speed;
    RankAndBonus place{};
    SubmissionId submission = 0; ///< 0 if no submission has this speed any more.
};

struct FrozenMachine {
    double yardstick_speed = 0;
    ClockKind clock = ClockKind::host;
    /// The entries were timed in single calls, not in bursts, so later ones have to be too.
    bool on_single_calls = false;
};

/// The class as it stood when the ranking was made final.
struct FrozenField {
    std::map<Setup, FrozenMachine> machines;
    std::vector<FrozenEntry> entries;
    BonusRules rules;
    /// Higher ids came after the freeze.
    SubmissionId last_submission = 0;
    ResultId last_result = 0;
    /// If false, each frozen submission keeps its own speed, even among copies of one code, and
    /// is measured against its machine's `yardstick_speed`.
    bool shares_speeds = true;
};

} // namespace espgrade
