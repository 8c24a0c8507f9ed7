#pragma once

#include "leaderboard/records/history.hpp"

namespace espgrade {

/// Gives all accepted copies of the same code one measurement on each machine, so that handing a
/// file in again cannot draw a luckier speed. It is that of the copy that was regraded last, or
/// else of the first that was timed in rounds, or else of the first. After a freeze, a regrade
/// changes the speeds of the regraded copies alone.
void share_speeds(History& history);

} // namespace espgrade
