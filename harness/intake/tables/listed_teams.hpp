// What may be wrong with the teams that a list gives.
#pragma once

#include "harness/intake/tables/student_table.hpp"
#include "harness/support/file_lock.hpp"

namespace espgrade {

/// Warns of students who change teams, of cells that were taken for no team, and of odd teams.
/// Seminar groups that are taken for teams would give a whole seminar one student's points, so it
/// throws an InputError for a team that is too large. `roster` does not have `people` yet.
void weigh_teams(const StudentTable& table, const std::vector<Person>& people, const Roster& roster,
                 const Notify& warn);

} // namespace espgrade
