// What the first release called by Coulomb's own names, and has to go on working under them. The
// commands `map`, `bench` and `doctor` are the only other parts of the harness that know this task.
#pragma once

#include "harness/course/assignment.hpp"
#include "reference/coulomb/map/molecule.hpp"

namespace espgrade {

class TomlSection;

bool is_coulomb(const Task& task);

/// The code of a note, where Coulomb has had its own.
std::string note_code(const Task& task, const std::string& code);

Case coulomb_case(std::string name, int atom_count, int size, double spacing,
                  Charges charges = Charges::mixed);
/// A case that always has these atoms.
Case coulomb_case(std::string name, const MapProblem& problem);

/// What stands for the case in the digest of a course's settings.
Words coulomb_digest_parts(const Case& test_case);

/// `molecules` and `molecule_size` under [cases].
void read_molecule_cases(TomlSection& section, const fs::path& folder, Assignment& assignment);
/// The lines of course.toml's template for them.
constexpr const char* molecule_settings =
    "molecules = []  # PQR files, relative to this folder, each checked as one more case.\n"
    "molecule_size = 49  # Their grids' size.\n";

/// Throws an InputError that names the file and the cause.
std::vector<sAtom> read_molecule(const fs::path& path);

} // namespace espgrade
