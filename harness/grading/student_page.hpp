// Gathers what a student's page and their report show.
#pragma once

#include "harness/grading/result_lookup.hpp"
#include "leaderboard/views/result_page.hpp"

namespace espgrade {

/// Longer code would make a page slow, and the terminal shows all of it.
constexpr std::size_t most_lines_on_a_page = 3000;

/// It has no flags. Notes are on it only for staff. `submissions` are the student's.
ResultPage page_of(const Standing& row, const Standings& standings,
                   std::span<const SubmissionHistory* const> submissions,
                   const ResultLookup& results);

/// Null unless their latest hand-in fails. The points stay with an earlier one, but the student
/// still has to learn what went wrong.
const Score* later_failure_of(const Standing& row);

void add_flags(const std::vector<Note>& flags, ResultPage& page);

ShownResult shown_result(const Score& score, const ResultLookup& results, std::size_t most_lines);

/// Those with a solution, in the order in which they were handed in.
std::vector<const Score*> hand_ins_of(const Standing& row, const History& history);

/// Against the hand-in before it; empty for the first.
std::optional<ShownChanges> changes_in(const Score& score, const Standing& row,
                                       const ResultLookup& results, std::size_t most_lines);

} // namespace espgrade
