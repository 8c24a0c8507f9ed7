// The course as a whole: each student's points in every assignment, and their one final grade.
#pragma once

#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

struct CountedAssignment {
    std::string name;
    std::string title;
    const Rubric* rubric = nullptr;
    const Standings* standings = nullptr;
};

/// One student's line.
struct CourseRow : StudentOutcome {
    std::vector<const Standing*> work; ///< Their line in each of the assignments, in order.
    std::optional<double> total;       ///< With the weights, and the exam once it is sat.
    int slip_days_left = 0;
    std::set<Doubt> doubts; ///< Of all assignments that have a weight and have opened.
};

struct CourseTotals {
    std::vector<CountedAssignment> assignments; ///< Never empty.
    GradeRules grades;
    UnixTime made_at = 0;
    std::vector<CourseRow> rows; ///< The highest total first.

    /// That each student has.
    [[nodiscard]] int slip_days() const { return assignments.front().rubric->late.slip_days; }
};

/// It refers to the assignments' standings, which all have to have the same students. `history` is
/// that of any assignment.
CourseTotals course_totals(std::vector<CountedAssignment> assignments, const GradeRules& grades,
                           const History& history);

} // namespace espgrade
