#pragma once

#include "leaderboard/site/charts.hpp"
#include "leaderboard/site/site.hpp"

namespace espgrade {

/// The best and the median of the entrants' speeds, at the end of each day on which one got faster.
std::vector<Milestone> progress_of(const Standings& ranking, const Site& site);

} // namespace espgrade
