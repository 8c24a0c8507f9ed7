// Which points are provisional, and why.
#pragma once

#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

/// Whether the student has a deadline for this part, and can still meet it: it is after `now`, and
/// after all that they have handed in.
bool is_open(Part part, const Standing& row, UnixTime now, const Rubric& rubric);

/// The rows have their points and ranks.
void add_doubts(const History& history, const Rubric& rubric, Standings& standings);

} // namespace espgrade
