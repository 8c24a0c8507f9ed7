#pragma once

#include "reference/coulomb/map/grid.hpp"
#include "reference/random.hpp"

#include <cstdint>

namespace espgrade {

/// In the order of the choices in task.toml.
enum class Charges : std::uint8_t { mixed, positive, negative };

/// The same seed gives the same atoms on every machine.
std::vector<sAtom> random_molecule(int atom_count, Grid grid, Charges charges, Random& random);

/// A real molecule, centred in a grid just wide enough for it.
MapProblem centred_in_grid(std::vector<sAtom> atoms, int grid_size);

} // namespace espgrade
