// The steps of standings_in that follow the scoring: the best submissions, the ranks, the doubts.
#pragma once

#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

/// By the student's own deadlines, over all their submissions and the automatic parts.
int most_days_late(const Standing& row, const Rubric& rubric);

/// Gives each automatic part the submission that earns most in it. Of the `slip_days` that the
/// student has left, it spends the fewest that give them the most points.
void take_best_scores(Standing& row, int slip_days, const Rubric& rubric);

/// The student's submissions that may enter the ranking, and that reach `least_share` of the best
/// such submission. Speeds are compared as shares of the yardstick, which makes two clocks nearly
/// comparable.
std::vector<const Score*> contenders_of(const Standing& row, double least_share);

/// Those of the contenders that a timing by the ranking's clock could make the student's entry.
std::vector<const Score*> contenders_by_other_clock(const Standing& row,
                                                    const Standings& standings);

/// Makes the ranking use the clocks that timed most students' best speeds. In a draw, the clocks
/// that were used last win.
void choose_clocks(Standings& standings);

/// Chooses each student's entry, and gives it its rank and bonus. The entry is their fastest
/// submission, unless entering that one would have lowered their own rank or bonus: a steadier
/// speed can narrow the ties, and a higher speed can have met a faster yardstick.
void rank_open_field(Standings& standings);

/// What a freeze keeps of the standings.
FrozenField field_of(const Standings& standings, const History& history);

/// Gives everyone the stored rank and bonus. If an amendment or a regrade concerns a student, their
/// submissions are placed against the stored speeds, which moves nobody else.
void rank_frozen_field(const Decision& freeze, const History& history, Standings& standings);

// Which points are provisional, and why.

/// Whether the student can still meet the part's deadline: there is one, and it is after `now` and
/// after all of their hand-ins. That also holds for an assignment that has yet to open.
bool is_open(const Part& part, const Standing& row, UnixTime now, const Rubric& rubric);

/// Call once the rows have their points and ranks.
void add_doubts(const History& history, const Rubric& rubric, const SlipLedger& earlier,
                Standings& standings);

} // namespace espgrade
