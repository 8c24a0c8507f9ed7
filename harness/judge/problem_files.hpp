// Keeps solved problems in the user's cache folder. Those of the public seed never change, so a
// student's second check need not wait for the task's solution again.
#pragma once

#include "harness/support/files.hpp"
#include "harness/task/problem.hpp"

namespace espgrade {

/// `key` is a digest of all that the problem depends on. Returns nothing if the file is absent or
/// damaged.
std::optional<Problem> read_problem_file(const std::string& key, const Case& test_case);

/// Removes the files that were used longest ago, so that all stay within a limit. A failure, such
/// as a full disk, is ignored.
void write_problem_file(const std::string& key, const Problem& problem);

} // namespace espgrade
