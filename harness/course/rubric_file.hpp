#pragma once

#include "harness/support/toml_section.hpp"
#include "leaderboard/rubric/rubric.hpp"

namespace espgrade {

/// The parts of course.toml that decide points.
void read_rubric(TomlSection& root, Rubric& rubric);

} // namespace espgrade
