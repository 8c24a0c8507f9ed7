#pragma once

#include "leaderboard/store/sql.hpp"

namespace espgrade {

/// Adds the results with their latest timings, and the yardstick's speeds, to a history that has
/// its submissions and imports. What came with a withdrawn import is left out.
void read_results(Database& database, History& history);

} // namespace espgrade
