// When a point counts as right. The CPU and the GPU reference both compile this.
#pragma once

#include "reference/interval.hpp"

namespace espgrade {

/// Sums over all atoms at one point.
struct PointSums {
    double potential = 0; ///< Σ w / r
    double magnitude = 0; ///< Σ |w| / r
    double gradient = 0;  ///< Σ |w| / r²
};

/// The first term covers rounding in the terms and in their sum, in any order. The second covers
/// rounding in the coordinates, also when they are stepped along a whole row.
ESPGRADE_HOST_DEVICE inline double error_bound(const PointSums& sums, int atom_count, int grid_size,
                                               double spacing) {
    const double summation = (64 + 3 * sqrt(static_cast<double>(atom_count))) * sums.magnitude;
    const double coordinates = (4 + grid_size / 2.0) * grid_size * spacing * sums.gradient;
    return 0x1p-24 * (summation + coordinates);
}

} // namespace espgrade
