// The rules that a student's own commands go by.
#pragma once

#include "harness/cli/commands.hpp"

namespace espgrade {

/// By the suffix. Throws an InputError for any other than a solution's.
Track track_of_solution(const fs::path& file);

/// The one that the options name, or else the one in the current folder or beside the file.
Course course_for(const CheckOptions& options, Track track);

/// Throws an InputError that lists the cases.
Case case_named(const Course& course, const std::string& name);

} // namespace espgrade
