// What counts as right at one element. The host and the GPU both compile this.
#pragma once

#include <cmath>

#ifdef __CUDACC__
#define ESPGRADE_HOST_DEVICE __host__ __device__
#else
#define ESPGRADE_HOST_DEVICE
#endif

namespace espgrade {

/// The values that lie within a tolerance of the exact one. Rounded inwards, two floats decide
/// exactly what two doubles would, in half the memory.
template <class Real> struct Interval {
    Real low;
    Real high;

    /// False for NaN.
    [[nodiscard]] ESPGRADE_HOST_DEVICE bool contains(Real value) const {
        return value >= low && value <= high;
    }
    [[nodiscard]] double middle() const { return double{low} / 2 + double{high} / 2; }
    /// Zero also if the one right value is infinite.
    [[nodiscard]] double radius() const {
        return low == high ? 0 : double{high} / 2 - double{low} / 2;
    }
};

/// The value nearest to `exact` is accepted even if the tolerance is too small to reach it.
template <class Real>
ESPGRADE_HOST_DEVICE Interval<Real> accepted_interval(double exact, double tolerance) {
    const auto nearest = static_cast<Real>(exact);
    const auto far = static_cast<Real>(INFINITY);
    auto low = static_cast<Real>(exact - tolerance);
    auto high = static_cast<Real>(exact + tolerance);
    low = low < exact - tolerance ? std::nextafter(low, far) : low;
    high = high > exact + tolerance ? std::nextafter(high, -far) : high;
    return {low > nearest ? nearest : low, high < nearest ? nearest : high};
}

/// The error as a multiple of what is allowed; infinite for a value that is not finite.
template <class Real> double error_ratio(Real value, Interval<Real> accepted) {
    const double error = std::abs(value - accepted.middle());
    return !std::isfinite(value) ? INFINITY : error == 0 ? 0 : error / accepted.radius();
}

} // namespace espgrade
