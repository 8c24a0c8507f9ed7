// Gathers what a student's page and their report show.
#pragma once

#include "harness/grading/course_state.hpp"
#include "harness/grading/result_lookup.hpp"
#include "leaderboard/site/course_pages.hpp"
#include "leaderboard/views/result_page.hpp"

namespace espgrade {

/// Longer code would make a page slow, and the terminal shows all of it.
constexpr std::size_t most_lines_on_a_page = 3000;

/// For one assignment. It has no flags. Notes are on it only for staff.
ResultPage page_of(const Standing& row, const AssignmentState& state, const ResultLookup& results,
                   RemarksOf remarks = RemarksOf::both);

/// What their page says of the whole course. It has no addresses.
CourseSummary summary_of(const CourseRow& row, const CourseState& state, Reader reader);

/// Adds to an assignment's part of a page what only the caller knows.
using PageAddition = std::function<void(const AssignmentState&, const Standing&, ResultPage&)>;

/// A student's one page, with every assignment that the reader may see. It needs no other file.
std::string whole_page(const CourseRow& row, const CourseState& state, Reader reader,
                       const std::string& remark = "", const PageAddition& add = {});

/// Those of the assignment's further files that have not come with any of these hand-ins.
Words files_missing_from(std::span<const SubmissionHistory* const> hand_ins,
                         const Assignment& assignment, Store& store);

/// Null unless their latest hand-in fails. The points stay with an earlier one, but the student
/// still has to learn what went wrong.
const Score* later_failure_of(const Standing& row);

void add_flags(const ReviewFlags& flags, const std::string& student, ResultPage& page);

ShownResult shown_result(const Score& score, const ResultLookup& results, std::size_t most_lines);

/// Those with a solution, in the order in which they were handed in.
std::vector<const Score*> hand_ins_of(const Standing& row, const History& history);

/// Against the hand-in before it; empty for the first.
std::optional<ShownChanges> changes_in(const Score& score, const Standing& row,
                                       const ResultLookup& results, std::size_t most_lines);

} // namespace espgrade
