#pragma once

#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

/// The entrants whose order cannot be trusted until they are timed again, in interleaved rounds:
/// those timed only once, those close to one that was not timed with them, and all if they were
/// timed on different days.
std::vector<Standing> unsettled_entrants(const Standings& standings);

} // namespace espgrade
