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

/// Throws an InputError that names the file and the cause.
std::vector<sAtom> read_molecule(const fs::path& path);

} // namespace espgrade
