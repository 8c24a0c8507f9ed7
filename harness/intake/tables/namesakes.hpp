// Keeps two people of one name apart. A row that fits a student by nothing but the name may be a
// namesake's, and taking it for theirs would hand over their points, their address and their
// access.
#pragma once

#include "harness/intake/tables/student_table.hpp"

namespace espgrade {

/// Whether nothing but the name links the row to that student.
bool fits_by_name_alone(const Person& row, const std::string& student, const Roster& roster);

/// For such a row. Throws an InputError if it has another e-mail address than the student, or what
/// looks like another id in a column whose title espgrade does not know.
void require_no_sign_of_namesake(const StudentTable& table, const CsvRow& row,
                                 const Person& student);

/// For such a row of a roster. Throws an InputError if it would add its own id, login or address to
/// a student who has others. A course system's list may, as it cannot be edited, and has the whole
/// class, namesakes included.
void require_shared_identifier(const Person& row, const Person& student);

/// For a row with a student's id. Throws an InputError if its name and address are another
/// person's.
void require_same_person(const Person& row, const Person& student);

/// The title of a column that seems to hold ids, in a list without a known one. Else empty.
std::string unknown_id_column(const StudentTable& table);

} // namespace espgrade
