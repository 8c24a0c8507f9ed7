// The keys that decide points.
#pragma once

#include "harness/course/assignment.hpp"
#include "harness/support/toml_section.hpp"

namespace espgrade {

/// What the section leaves out stays as it is in `late`.
void read_late_policy(TomlSection section, LatePolicy& late);

/// Reads the parts, the dates, the weight and the machines. The assignment has its cases and its
/// calendar already.
void read_rubric(TomlSection& root, Assignment& assignment);

/// For parse_time. TOML has times both in quotes and without.
std::string time_text_of(const toml::node& value);

} // namespace espgrade
