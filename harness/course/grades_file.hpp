#pragma once

#include "harness/support/toml_section.hpp"
#include "leaderboard/rubric/final_grade.hpp"

namespace espgrade {

/// Reads [exam] and [grades]. Their defaults are made for the default parts' 70 points, so a course
/// without those parts in course.toml has no exam and no grades unless it says so.
GradeRules read_grade_rules(TomlSection& root, bool has_default_parts);

} // namespace espgrade
