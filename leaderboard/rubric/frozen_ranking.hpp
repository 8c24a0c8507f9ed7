#pragma once

#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

/// What a freeze keeps of the standings.
FrozenField field_of(const Standings& standings, const History& history);

/// Gives everyone the rank and bonus that they had at the freeze. A student whom a later decision
/// or regrade concerns is placed anew against the others as they were, and moves none of them.
void rank_frozen_field(const Decision& freeze, const History& history, Standings& standings);

} // namespace espgrade
