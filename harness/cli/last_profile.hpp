#pragma once

#include "harness/support/files.hpp"
#include "leaderboard/records/profile.hpp"

namespace espgrade {

/// Adds what has changed since this file's last profile for this task, and keeps the new profile in
/// the user's cache folder for the next time. It does nothing where there can be no such folder.
void compare_with_last_profile(const fs::path& file, const std::string& task, Profile& profile);

} // namespace espgrade
