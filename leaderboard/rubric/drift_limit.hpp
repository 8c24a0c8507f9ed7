#pragma once

namespace espgrade {

/// How far the yardstick's speed may move before the machine counts as changed.
struct DriftLimit {
    double share = 0;
    /// A fixed time in each call is a larger share of it the faster the yardstick is.
    double share_per_speed = 0;

    [[nodiscard]] double share_at(double speed) const { return share + share_per_speed * speed; }
};

} // namespace espgrade
