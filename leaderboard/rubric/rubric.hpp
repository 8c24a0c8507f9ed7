#pragma once

#include "leaderboard/records/named_enum.hpp"

#include <array>
#include <cstdint>
#include <optional>

namespace espgrade {

enum class BonusRule : std::uint8_t {
    proportional, ///< By speed, as a share of the fastest entrant's.
    by_rank,      ///< Evenly by rank, among those at or above the mean speed.
};

template <> inline constexpr std::array enum_names<BonusRule>{"proportional", "rank"};

struct Rubric {
    double working_points = 25;
    double efficient_points = 25;
    double bonus_points = 20;
    /// Shares of the yardstick's speed that earn all, and none, of the efficiency points.
    double full_share = 0.75;
    double zero_share = 0.5;
    /// Replaces the shares: this speed earns all, and two thirds of it none.
    std::optional<double> full_speed;
    BonusRule bonus_rule = BonusRule::proportional;
    double tie_share = 0.005;
};

/// The speeds between which efficiency points rise from none to all.
struct EfficiencyScale {
    double zero = 0;
    double full = 0;

    /// From 0 to 1.
    [[nodiscard]] double share_at(double speed) const {
        return speed >= full ? 1 : speed <= zero ? 0 : (speed - zero) / (full - zero);
    }
};

EfficiencyScale efficiency_scale(const Rubric& rubric, double yardstick_speed);

/// To one decimal, half up.
double round_points(double points);

} // namespace espgrade
