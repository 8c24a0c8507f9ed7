#pragma once

#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

/// Chooses each student's entry, and gives it its rank and bonus. The entry is their fastest
/// submission, unless entering that one would have lowered their own rank or bonus: a steadier
/// speed can narrow the ties, and a higher speed can have met a faster yardstick.
void rank_open_field(Standings& standings);

} // namespace espgrade
