// Which points are provisional, and why.
#pragma once

#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

/// When the history was read, or the time of the latest hand-in if that is later: a deadline has
/// passed once a file has been handed in after it.
UnixTime present_time(const History& history);

/// Whether the student has a deadline for this part, and can still meet it.
bool is_open(Part part, const Standing& row, UnixTime now, const Rubric& rubric);

/// The rows have their points and ranks.
void add_doubts(const History& history, UnixTime now, const Rubric& rubric, Standings& standings);

} // namespace espgrade
