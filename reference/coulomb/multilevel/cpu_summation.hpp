// Multilevel summation on all cores. split.hpp says how it works.
#pragma once

#include "reference/coulomb/coulomb.h"
#include "reference/coulomb/multilevel/lattice.hpp"

#include <span>

namespace espgrade::multilevel {

/// Adds the atoms' potential to `grid`.
void add_map(const Lattice& finest, std::span<const sAtom> atoms, float spacing, int size,
             float* grid);

} // namespace espgrade::multilevel
