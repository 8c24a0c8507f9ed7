#pragma once

#include "harness/support/toml_section.hpp"
#include "leaderboard/rubric/threshold.hpp"

namespace espgrade {

/// Reads `full_share` and `zero_share`, which task.toml and course.toml both have.
void read_speed_shares(TomlSection& section, Threshold& threshold);

} // namespace espgrade
