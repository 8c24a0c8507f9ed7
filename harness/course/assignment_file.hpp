// Reads the keys of one assignment, from course.toml or from its own file.
#pragma once

#include "harness/course/assignment.hpp"
#include "harness/support/toml_section.hpp"

namespace espgrade {

/// What course.toml says for all assignments.
struct SharedSettings {
    Calendar calendar;
    LatePolicy late;
    DailyQuotas quotas;
};

/// `file` is where `root` is from, as in Assignment. It refuses any key that neither it nor the
/// caller has asked `root` for.
Assignment read_assignment_keys(TomlSection root, const fs::path& folder, const std::string& file,
                                const SharedSettings& shared);

/// Both leave the section open for further keys.
void read_quotas(TomlSection& section, DailyQuotas& quotas);
void read_seconds(TomlSection& section, std::string_view key, Seconds& value, Range range);

} // namespace espgrade
