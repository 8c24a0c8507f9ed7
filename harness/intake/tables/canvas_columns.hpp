// Finds the column of Canvas's gradebook that points go into.
#pragma once

#include "harness/intake/tables/student_table.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/exports/exported_points.hpp"

namespace espgrade {

/// `wanted` is a part of the title, or empty to go by the name of `part`. Throws an InputError.
std::size_t canvas_column(const StudentTable& table, const std::string& wanted, ExportPart part);

Words assignment_titles(const StudentTable& table);

/// One of the course's assignments, as a gradebook may call it.
struct GradebookEntry {
    std::string name;
    std::string title;
    std::string column; ///< The instructor's word for it; empty if there is none.
    double points = 0;  ///< The most, without a contest's.
    double bonus = 0;   ///< The most in its contest.
    double weight = 1;
};

/// The factor by which the assignment's points fit the column's "Points Possible": 1, or else the
/// weight. Empty if neither does, or if the gradebook does not say.
std::optional<double> factor_for(const StudentTable& table, std::size_t column,
                                 const GradebookEntry& assignment);

/// The column that surely is this assignment's: "lab1" fits "Lab 1: Vector sum", but neither "Lab
/// 10" nor "Lab 1 quiz", nor a "Lab 1 write-up" that is out of other points. Throws an InputError
/// if the instructor's word fits no single column.
std::optional<std::size_t> canvas_column(const StudentTable& table,
                                         const GradebookEntry& assignment);

} // namespace espgrade
