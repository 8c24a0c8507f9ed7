#include "harness/task/speed_shares.hpp"

#include <fmt/core.h>

namespace espgrade {

void read_speed_shares(TomlSection& section, Threshold& threshold) {
    section.read("full_share", threshold.full_share, {0.001, 10});
    section.read("zero_share", threshold.zero_share, {0, 10});
    if (threshold.zero_share > threshold.full_share) {
        section.refuse("full_share",
                       fmt::format("cannot be below zero_share, {}", threshold.zero_share));
    }
}

} // namespace espgrade
