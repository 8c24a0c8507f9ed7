// Makes cases of the built-in task Coulomb, for the commands `map`, `bench` and `doctor`, and for a
// course's molecules.
#pragma once

#include "harness/course/assignment.hpp"
#include "reference/coulomb/map/molecule.hpp"

namespace espgrade {

Case coulomb_case(std::string name, int atom_count, int size, double spacing,
                  Charges charges = Charges::mixed);
/// A case that always has these atoms.
Case coulomb_case(std::string name, const MapProblem& problem);

class TomlSection;
/// Reads `molecules` and `molecule_size` under [cases], for a task that takes molecules.
void read_molecule_cases(TomlSection& section, const fs::path& folder, Assignment& assignment);
/// The lines of course.toml's template for those two keys.
constexpr const char* molecule_settings =
    "molecules = []  # PQR files, relative to this folder, each checked as one more case.\n"
    "molecule_size = 49  # Their grids' size.\n";

/// Throws an InputError that names the file and the cause.
std::vector<sAtom> read_molecule(const fs::path& path);

} // namespace espgrade
