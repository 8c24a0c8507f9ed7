// The rules that a student's own commands go by.
#pragma once

#include "harness/cli/commands.hpp"

namespace espgrade {

/// By the suffix. Throws an InputError for any other than a solution's.
Track track_of_solution(const fs::path& file);

/// The task that the command line names. A task's folder here comes before a built-in task of the
/// same name, and the user is told so. Throws an InputError.
SharedTask task_named(const std::string& name_or_path);

/// The one that the options name, or else the one in the current folder or beside the file.
Assignment assignment_for(const CheckOptions& options, Track track);

/// Throws an InputError that lists the cases.
Case case_named(const Assignment& assignment, const std::string& name);

/// The task that assignment_for() would give, without a word to the user. Null if none can be read.
SharedTask task_in_use(const CheckOptions& options);

} // namespace espgrade
