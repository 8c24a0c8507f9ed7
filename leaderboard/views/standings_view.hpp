// The whole class: as a table, as data, and as a list of changes.
#pragma once

#include "leaderboard/rubric/course_totals.hpp"
#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

/// The column for a part's or an assignment's points: its name, or NAME_points if rows have another
/// field of that name.
std::string points_column(const std::string& name);

/// Their names with spaces between them, so that they fit a cell of a CSV file too.
std::string doubt_names(const std::set<Doubt>& doubts);

/// By doubt, the students whose points have it.
using DoubtedStudents = std::map<Doubt, std::vector<std::string_view>>;
/// What stands below a table: the caveat, and what each of the doubts waits for.
std::string footnotes(const std::string& caveat, const DoubtedStudents& students);

/// Whether rows have the field `exam`. The default parts always come with it, as scripts rely on
/// that.
bool lists_exam(const Standings& standings);

std::string standings_table(const Standings& standings);
std::string standings_csv(const Standings& standings);
/// If it is the course's only assignment, each row lists it under `assignments` by this name.
std::string standings_json(const Standings& standings, const std::string& name = "project");

/// Whose points differ between two standings of one class, and why.
std::string point_changes(const Standings& before, const Standings& after);
/// Whose exam differs, in a course whose assignments' standings do not have it.
std::string exam_changes(std::span<const CourseRow> before, std::span<const CourseRow> after);
/// The changes, or a line that says that there are none.
std::string or_no_change(const std::string& changes);

} // namespace espgrade
