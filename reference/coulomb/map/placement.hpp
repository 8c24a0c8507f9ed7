// A grid around a real molecule, for a map that is to be looked at.
#pragma once

#include "reference/coulomb/map/grid.hpp"

#include <array>
#include <optional>
#include <span>

namespace espgrade {

struct Placement {
    int size = 1;
    double spacing = 1;
    std::array<double, 3> origin{}; ///< Of point (0, 0, 0), in the molecule's own coordinates.
};

/// Centred on the molecule. What is not given follows from a margin of 10 Å on every side.
Placement place_grid(std::span<const sAtom> atoms, std::optional<double> spacing,
                     std::optional<int> size);

/// The atoms as the kernels take them, with the grid's origin at zero.
MapProblem placed_problem(std::span<const sAtom> atoms, const Placement& placement);

/// The kernels are promised that no atom lies on or by a point. Where one does, this computes the
/// point again in double precision, and without any atom that is exactly on it.
void mend_points_at_atoms(std::span<const sAtom> atoms, const Placement& placement,
                          std::span<float> map);

} // namespace espgrade
