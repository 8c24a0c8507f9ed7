#pragma once

#include "leaderboard/records/profile.hpp"

namespace espgrade {

/// What a student would want to know of the way from one profile to the next, in sentences.
std::vector<std::string> changes_between(const Profile& before, const Profile& now);

} // namespace espgrade
