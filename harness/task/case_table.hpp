// Cases as task.toml and course.toml write them: { name = "odd", n = 1001 }.
#pragma once

#include "harness/support/toml_section.hpp"
#include "harness/task/task.hpp"

namespace espgrade {

/// `name` stands in for a missing one.
Case read_case(const Task& task, TomlSection section, std::string name = "");

/// Appends the cases under `key`.
void read_cases(const Task& task, TomlSection& section, std::string_view key,
                std::vector<Case>& cases);

/// Refuses two cases of one name, and a set without a small case.
void require_usable(const Task& task, const CaseSet& cases, const TomlSection& section);

std::string case_as_toml(const Task& task, const Case& test_case);

} // namespace espgrade
