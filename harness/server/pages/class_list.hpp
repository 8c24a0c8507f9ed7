#pragma once

#include "leaderboard/rubric/standings.hpp"
#include "leaderboard/views/page.hpp"

namespace espgrade {

/// Every student, for the staff.
Page class_list(const Standings& standings);

} // namespace espgrade
