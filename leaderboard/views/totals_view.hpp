// The course as a whole: as a table, as data, and for one student.
#pragma once

#include "leaderboard/records/feedback_json.hpp"
#include "leaderboard/rubric/course_totals.hpp"
#include "leaderboard/views/points_view.hpp"

namespace espgrade {

std::string totals_table(const CourseTotals& totals);
std::string totals_csv(const CourseTotals& totals);
std::string totals_json(const CourseTotals& totals);

/// "8.5", with a star if the points are provisional.
std::string points_cell(const CourseRow& row, std::size_t assignment, const CourseTotals& totals);
/// "2 for lab1, 1 for lab3". Empty if the student has used no slip days.
std::string slip_days_text(const CourseRow& row, const CourseTotals& totals);

/// Staff see every assignment, and a student only those that have opened.
enum class Reader : std::uint8_t { staff, student };

/// A line for each assignment, and then for the exam, the total, the grade and the slip days.
std::vector<PointsLine> explain_totals(const CourseRow& row, const CourseTotals& totals,
                                       Reader reader);

} // namespace espgrade
