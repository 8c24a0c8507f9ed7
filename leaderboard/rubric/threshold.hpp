#pragma once

#include <optional>

namespace espgrade {

/// The speeds that earn efficiency points.
struct Threshold {
    /// Shares of the yardstick's speed that earn all, and none.
    double full_share = 0.75;
    double zero_share = 0.5;
    /// Replaces the shares: this speed earns all, and two thirds of it none.
    std::optional<double> full_speed;
};

} // namespace espgrade
