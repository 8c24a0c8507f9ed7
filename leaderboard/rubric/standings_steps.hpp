// The steps of standings_in that follow the scoring: the ranks, and then the doubts.
#pragma once

#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

/// The student's submissions that may enter the ranking and that reach `least_share` of the best of
/// these. Each goes by the yardstick beside it, which evens out most of what two clocks differ by.
std::vector<const Score*> contenders_of(const Standing& row, double least_share);

/// Those of the contenders that a timing by the ranking's clock could make the student's entry.
std::vector<const Score*> contenders_by_other_clock(const Standing& row,
                                                    const Standings& standings);

/// Gives the ranking the clocks that most students' best speeds have; in a draw, the newer.
void choose_clocks(Standings& standings);

/// Chooses each student's entry, and gives it its rank and bonus. The entry is their fastest
/// submission, unless entering that one would have lowered their own rank or bonus: a steadier
/// speed can narrow the ties, and a higher speed can have met a faster yardstick.
void rank_open_field(Standings& standings);

/// What a freeze keeps of the standings.
FrozenField field_of(const Standings& standings, const History& history);

/// Gives everyone the rank and bonus that they had at the freeze. A student whom a later decision
/// or regrade concerns is placed anew against the others as they were, and moves none of them.
void rank_frozen_field(const Decision& freeze, const History& history, Standings& standings);

// Which points are provisional, and why.

/// Whether the student has a deadline for this part, and can still meet it: it is after `now`, and
/// after all that they have handed in.
bool is_open(Part part, const Standing& row, UnixTime now, const Rubric& rubric);

/// The rows have their points and ranks.
void add_doubts(const History& history, const Rubric& rubric, Standings& standings);

} // namespace espgrade
