// What may be wrong with the teams that a list gives.
#pragma once

#include "harness/intake/tables/student_table.hpp"
#include "harness/support/file_lock.hpp"

namespace espgrade {

void warn_of_new_team(const Person& person, const Roster& roster, const Notify& warn);

/// Seminar groups that are taken for teams would give a whole seminar one student's points.
/// Throws an InputError for one that is too large.
void weigh_teams(const StudentTable& table, const std::vector<Person>& people, const Notify& warn);

} // namespace espgrade
