#pragma once

#include "reference/random.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>
#include <vector>

namespace espgrade {

/// Copying a map takes long enough for a dishonest worker to go on filling it. These points, which
/// it cannot guess, are read in microseconds, and the map is judged by what they held then.
class SpotCheck {
public:
    SpotCheck(std::size_t points, std::uint64_t seed) {
        Random random(seed);
        std::ranges::generate(indices_, [&] { return random.below(points); });
    }

    void take(std::span<const float> map) {
        std::ranges::transform(indices_, values_.begin(), [&](std::size_t i) { return map[i]; });
    }

    /// Puts the values that were taken back into `map`. True if that changed anything.
    bool impose_on(std::vector<float>& map) const {
        bool changed = false;
        for (std::size_t i = 0; i < indices_.size(); ++i) {
            const float later = std::exchange(map[indices_[i]], values_[i]);
            changed |=
                std::bit_cast<std::uint32_t>(later) != std::bit_cast<std::uint32_t>(values_[i]);
        }
        return changed;
    }

private:
    std::array<std::size_t, 1024> indices_{};
    std::array<float, 1024> values_{};
};

} // namespace espgrade
