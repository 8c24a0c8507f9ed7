// What the rows of a list mean. Each function throws an InputError that names every bad row.
#pragma once

#include "harness/tables/student_table.hpp"
#include "leaderboard/records/history.hpp"
#include "leaderboard/rubric/rubric.hpp"

namespace espgrade {

/// One for each row, under the id that `roster` already has for them, or else a new one.
std::vector<Person> people_in(const StudentTable& table, const Roster& roster);

/// The roster, and everyone else who has handed something in.
Roster known_students(const History& history, const std::vector<std::string>& more = {});

/// The one student whom a row means. Throws an InputError.
std::string student_in(const Person& row, const Roster& known);

/// In the table's order. A row without points is an exam not yet sat.
std::vector<std::pair<std::string, double>>
exam_attempts_in(const StudentTable& table, const Roster& known, const Rubric& rubric);

/// By student. Rows of people whom `known` lacks are passed over.
std::map<std::string, UnixTime> times_in(const StudentTable& table, const Roster& known,
                                         const Calendar& calendar);

} // namespace espgrade
