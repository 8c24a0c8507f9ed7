// When a point counts as right. The CPU and the GPU reference both compile this.
#pragma once

#include <cmath>

#ifdef __CUDACC__
#define ESPGRADE_HOST_DEVICE __host__ __device__
#else
#define ESPGRADE_HOST_DEVICE
#endif

namespace espgrade {

/// Sums over all atoms at one point.
struct PointSums {
    double potential = 0; ///< Σ w / r
    double magnitude = 0; ///< Σ |w| / r
    double gradient = 0;  ///< Σ |w| / r²
};

/// The floats that lie within the bound of the exact value. Rounded inwards, two floats decide
/// exactly what two doubles would, in half the memory.
struct Interval {
    float low;
    float high;

    /// False for NaN and infinity.
    [[nodiscard]] bool contains(float value) const { return value >= low && value <= high; }
    [[nodiscard]] double middle() const { return (double{low} + high) / 2; }
    [[nodiscard]] double radius() const { return (double{high} - low) / 2; }
};

/// The first term covers rounding in the terms and in their sum, in any order. The second covers
/// rounding in the coordinates, also when they are stepped along a whole row.
ESPGRADE_HOST_DEVICE inline double error_bound(const PointSums& sums, int atom_count, int grid_size,
                                               double spacing) {
    const double summation = (64 + 3 * sqrt(static_cast<double>(atom_count))) * sums.magnitude;
    const double coordinates = (4 + grid_size / 2.0) * grid_size * spacing * sums.gradient;
    return 0x1p-24 * (summation + coordinates);
}

ESPGRADE_HOST_DEVICE inline Interval accepted_interval(double exact, double bound) {
    const auto low = static_cast<float>(exact - bound);
    const auto high = static_cast<float>(exact + bound);
    return {low < exact - bound ? nextafterf(low, INFINITY) : low,
            high > exact + bound ? nextafterf(high, -INFINITY) : high};
}

} // namespace espgrade
