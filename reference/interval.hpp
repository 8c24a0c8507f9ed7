// What counts as right at one number of an output. The host and the GPU both compile this.
#pragma once

#include "reference/narrow_float.hpp"

#include <cmath>
#include <type_traits>

namespace espgrade {

/// The values that lie within a tolerance of the exact one. Rounded inwards, two floats decide
/// exactly what two doubles would, in half the memory.
template <class Number> struct Interval {
    Number low;
    Number high;

    /// The whole range of the type. It is the only interval that contains NaN.
    ESPGRADE_HOST_DEVICE static Interval anything() {
        if constexpr (std::is_integral_v<Number>) {
            constexpr auto most = static_cast<Number>(
                ~std::uint64_t{0} >> (64 - 8 * sizeof(Number) + std::is_signed_v<Number>));
            return {static_cast<Number>(~most), most};
        } else {
            return {-INFINITY, INFINITY};
        }
    }
    /// Marks a number that the task has not set.
    ESPGRADE_HOST_DEVICE static Interval nothing() { return {1, 0}; }

    [[nodiscard]] ESPGRADE_HOST_DEVICE bool is_anything() const {
        return low == anything().low && high == anything().high;
    }
    [[nodiscard]] ESPGRADE_HOST_DEVICE bool contains(Number value) const {
        return (value >= low && value <= high) || is_anything();
    }
    [[nodiscard]] double middle() const {
        return static_cast<double>(low) / 2 + static_cast<double>(high) / 2;
    }
    /// Zero also if the one right value is infinite.
    [[nodiscard]] double radius() const {
        return low == high ? 0 : static_cast<double>(high) / 2 - static_cast<double>(low) / 2;
    }
    /// A value of the type that lies in the middle.
    [[nodiscard]] ESPGRADE_HOST_DEVICE Number central_value() const {
        if (is_anything()) {
            return 0;
        }
        if constexpr (std::is_integral_v<Number>) {
            const auto start = static_cast<std::uint64_t>(+low);
            return static_cast<Number>(start + (static_cast<std::uint64_t>(+high) - start) / 2);
        } else {
            return static_cast<Number>(static_cast<double>(low) / 2 +
                                       static_cast<double>(high) / 2);
        }
    }
};

ESPGRADE_HOST_DEVICE inline float next_toward(float from, float target) {
    return std::nextafter(from, target);
}
ESPGRADE_HOST_DEVICE inline double next_toward(double from, double target) {
    return std::nextafter(from, target);
}

/// The value nearest to `exact` is accepted even if the tolerance is too small to reach it.
template <class Real>
ESPGRADE_HOST_DEVICE Interval<Real> accepted_interval(double exact, double tolerance) {
    const auto nearest = static_cast<Real>(exact);
    const auto [least, most] = Interval<Real>::anything();
    auto low = static_cast<Real>(exact - tolerance);
    auto high = static_cast<Real>(exact + tolerance);
    // Even an infinite tolerance does not make NaN right.
    low = low < exact - tolerance || low == least ? next_toward(low, most) : low;
    high = high > exact + tolerance || high == most ? next_toward(high, least) : high;
    return {low > nearest ? nearest : low, high < nearest ? nearest : high};
}

/// The integers from `below` under `centre` to `above` over it, as far as the type has them.
template <class Integer>
ESPGRADE_HOST_DEVICE Interval<Integer> integers_around(Integer centre, double below, double above) {
    if (std::isnan(below) || std::isnan(above)) {
        return Interval<Integer>::nothing();
    }
    // Unsigned arithmetic gives the distance between any two integers without an overflow.
    const auto start = static_cast<std::uint64_t>(+centre);
    const auto within = [](double wanted, std::uint64_t room) {
        return wanted >= static_cast<double>(room)
                   ? room
                   : static_cast<std::uint64_t>(std::fmax(wanted, 0.0));
    };
    const auto [least, most] = Interval<Integer>::anything();
    return {static_cast<Integer>(start - within(below, start - static_cast<std::uint64_t>(+least))),
            static_cast<Integer>(start + within(above, static_cast<std::uint64_t>(+most) - start))};
}

/// The integers within `tolerance` of `exact`, and always the nearest one.
template <class Integer>
ESPGRADE_HOST_DEVICE Interval<Integer> integers_near(double exact, double tolerance) {
    const auto [least, most] = Interval<Integer>::anything();
    const Integer nearest = exact >= static_cast<double>(most) ? most
                            : exact > static_cast<double>(least)
                                ? static_cast<Integer>(std::rint(exact))
                                : least;
    const double offset = exact - static_cast<double>(nearest);
    return integers_around(nearest, tolerance - offset, tolerance + offset);
}

/// The error as a multiple of what is allowed; infinite for a value that is not finite.
template <class Real> double error_ratio(Real value, Interval<Real> accepted) {
    const double error = std::abs(value - accepted.middle());
    return !std::isfinite(value) ? INFINITY : error == 0 ? 0 : error / accepted.radius();
}

} // namespace espgrade
