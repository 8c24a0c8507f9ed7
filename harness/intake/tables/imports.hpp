// What the rows of a list mean. Each function throws an InputError that names every bad row,
// and tells `warn` of what it takes or skips though it looks wrong.
#pragma once

#include "harness/intake/tables/student_table.hpp"
#include "harness/support/file_lock.hpp"
#include "leaderboard/records/history.hpp"
#include "leaderboard/rubric/rubric.hpp"

namespace espgrade {

/// One for each row, under the id that `roster` already has for them, or else a new one.
std::vector<Person> people_in(const StudentTable& table, const Roster& roster, const Notify& warn);

/// False if the roster says all that already.
bool would_change(const Roster& roster, const std::vector<Person>& people);

/// The roster, and everyone else who has handed something in.
Roster known_students(const History& history, const std::vector<std::string>& more = {});

/// The one student whom a row means. Throws an InputError, also if it has a classmate's name.
std::string student_in(const Person& row, const Roster& known, const Notify& warn);

/// In the table's order, and without their part. A row without points is left out. The comments are
/// from the column `feedback`.
std::vector<Mark> marks_in(const StudentTable& table, const Roster& known, double most_points,
                           const Notify& warn);
/// The same for an exam.
std::vector<ExamAttempt> exam_attempts_in(const StudentTable& table, const Roster& known,
                                          double most_points, const Notify& warn);

/// Those whose row in such a list has no points.
std::vector<std::string> without_points_in(const StudentTable& table, const Roster& known);

/// Those whose files Moodle's worksheet lists as a draft.
std::set<std::string> drafts_in(const StudentTable& table, const Roster& known);

/// By student. Rows of people whom `known` lacks are passed over, with a warning.
std::map<std::string, UnixTime> times_in(const StudentTable& table, const Roster& known,
                                         const Calendar& calendar, const Notify& warn);

} // namespace espgrade
