#pragma once

#include "reference/random.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

namespace espgrade {

/// Copying an output takes so long that a dishonest worker could go on filling it meanwhile. So the
/// harness first reads some elements that the worker cannot guess, which takes microseconds, and
/// judges the output by what they held then.
class SpotCheck {
public:
    SpotCheck(std::span<const std::byte> output, std::size_t element_bytes, std::uint64_t seed)
        : output_(output), element_bytes_(std::min(element_bytes, sizeof(Spot::value))) {
        Random random(seed);
        for (Spot& spot : spots_) {
            spot.offset = random.below(output.size() / element_bytes) * element_bytes;
        }
    }

    void take() {
        for (Spot& spot : spots_) {
            std::memcpy(&spot.value, &output_[spot.offset], element_bytes_);
        }
    }

    /// Writes the values from take() into a later copy of the output. Returns true if any differed.
    [[nodiscard]] bool impose_on(std::span<std::byte> copy) const {
        bool changed = false;
        for (const Spot& spot : spots_) {
            changed |= std::memcmp(&copy[spot.offset], &spot.value, element_bytes_) != 0;
            std::memcpy(&copy[spot.offset], &spot.value, element_bytes_);
        }
        return changed;
    }

private:
    struct Spot {
        std::size_t offset;
        std::uint64_t value;
    };

    std::span<const std::byte> output_;
    std::size_t element_bytes_;
    std::array<Spot, 1024> spots_{};
};

} // namespace espgrade
