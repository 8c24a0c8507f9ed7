// The members of a task's Answer that stand for outputs of numbers, and of vectors such as float4.
#pragma once

#include "reference/task.hpp"

namespace espgrade {

/// What an output has to hold: an interval for each of its numbers. Each element has `Lanes` of
/// them.
template <class Number, std::size_t Lanes> class ExpectedIntervals : public ExpectedOutput {
public:
    ExpectedIntervals() = default;
    ExpectedIntervals(void* memory, std::size_t bytes, Array<const std::size_t> wanted = {})
        : ExpectedOutput(bytes / sizeof(Interval<Number>) / Lanes, wanted),
          intervals_(memory, bytes) {}

    /// Accepts whatever the element holds, NaN too.
    ESPGRADE_HOST_DEVICE void any(std::size_t index) const {
        set_all(index, Interval<Number>::anything());
    }

    /// espgrade calls this before `solve`.
    void reset(Unset unset) const {
        const Interval<Number> start =
            unset == Unset::is_free ? Interval<Number>::anything() : Interval<Number>::nothing();
        for_each(0, [&](std::size_t index) { set_all(index, start); });
    }

protected:
    [[nodiscard]] ESPGRADE_HOST_DEVICE Interval<Number>& interval(std::size_t index,
                                                                  std::size_t lane = 0) const {
        return intervals_[index * Lanes + lane];
    }

    ESPGRADE_HOST_DEVICE static Interval<Number> near(double exact, double tolerance) {
        if constexpr (std::is_integral_v<Number>) {
            return integers_near<Number>(exact, tolerance);
        } else {
            return accepted_interval<Number>(exact, tolerance);
        }
    }

private:
    ESPGRADE_HOST_DEVICE void set_all(std::size_t index, Interval<Number> accepted) const {
        for (std::size_t lane = 0; lane < Lanes; ++lane) {
            interval(index, lane) = accepted;
        }
    }

    Array<Interval<Number>> intervals_;
};

/// Lets `solve` read and change an expected integer as if it were a plain one.
template <class Element, class Number> struct IntegerReference {
    Interval<Number>& accepted;

    ESPGRADE_HOST_DEVICE operator Element() const {
        return static_cast<Element>(accepted.central_value());
    }
    ESPGRADE_HOST_DEVICE IntegerReference& operator=(Element value) {
        accepted = {static_cast<Number>(value), static_cast<Number>(value)};
        return *this;
    }
    /// An integer that has not been set stays unset.
    ESPGRADE_HOST_DEVICE IntegerReference& operator+=(Element added) {
        return accepted.low != accepted.high ? *this
                                             : *this = static_cast<Element>(accepted.low + added);
    }
    ESPGRADE_HOST_DEVICE IntegerReference& operator++() { return *this += 1; }
    ESPGRADE_HOST_DEVICE void operator++(int) { *this += 1; }
};

/// `Element` is the buffer's type, and `Number` the type of the same bits that espgrade compares.
template <class Element, class Number> class Expected : public ExpectedIntervals<Number, 1> {
public:
    using ExpectedIntervals<Number, 1>::ExpectedIntervals;

    /// An integer's value, or a real number's interval.
    ESPGRADE_HOST_DEVICE decltype(auto) operator[](std::size_t index) const {
        if constexpr (std::is_integral_v<Number>) {
            return static_cast<Element>(this->interval(index).central_value());
        } else {
            return this->interval(index);
        }
    }

    ESPGRADE_HOST_DEVICE decltype(auto) operator[](std::size_t index) {
        if constexpr (std::is_integral_v<Number>) {
            return IntegerReference<Element, Number>{this->interval(index)};
        } else {
            return this->interval(index);
        }
    }

    /// Accepts this value alone. An integer that does not fit wraps around.
    template <class Value> ESPGRADE_HOST_DEVICE void set(std::size_t index, Value exact) const {
        if constexpr (std::is_integral_v<Number>) {
            static_assert(std::is_integral_v<decltype(+exact)>,
                          "an integer output needs an integer, or else a tolerance");
            const auto value = static_cast<Number>(static_cast<Element>(exact));
            this->interval(index) = {value, value};
        } else {
            set(index, exact, 0);
        }
    }

    /// Accepts whatever is within `tolerance` of `exact`.
    template <class Value>
    ESPGRADE_HOST_DEVICE void set(std::size_t index, Value exact, double tolerance) const {
        if constexpr (std::is_integral_v<Number> && std::is_integral_v<decltype(+exact)>) {
            const auto value = static_cast<Number>(static_cast<Element>(exact));
            this->interval(index) = integers_around(value, tolerance, tolerance);
        } else {
            this->interval(index) = this->near(exact, tolerance);
        }
    }
};

template <class Vector, class Number, std::size_t Lanes>
class ExpectedVectors : public ExpectedIntervals<Number, Lanes> {
public:
    using ExpectedIntervals<Number, Lanes>::ExpectedIntervals;

    /// A vector's exact value: its numbers in braces, or a vector of the buffer's type.
    struct Exact {
        template <class X, class Y, class... Values>
        ESPGRADE_HOST_DEVICE Exact(X x, Y y, Values... rest)
            : lanes{static_cast<double>(x), static_cast<double>(y), static_cast<double>(rest)...} {
            static_assert(2 + sizeof...(rest) == Lanes,
                          "give a value for each number of the vector");
        }
        ESPGRADE_HOST_DEVICE Exact(const Vector& vector) {
            for (std::size_t lane = 0; lane < Lanes; ++lane) {
                lanes[lane] = static_cast<double>((&vector.x)[lane]);
            }
        }
        double lanes[Lanes] = {}; // NOLINT(*-avoid-c-arrays): kernels cannot use std::array.
    };

    /// The intervals of the element's numbers, from x on.
    ESPGRADE_HOST_DEVICE Interval<Number>* operator[](std::size_t index) const {
        return &this->interval(index);
    }

    /// Accepts each of the numbers within `tolerance` of its exact value.
    ESPGRADE_HOST_DEVICE void set(std::size_t index, const Exact& exact,
                                  double tolerance = 0) const {
        for (std::size_t lane = 0; lane < Lanes; ++lane) {
            this->interval(index, lane) = this->near(exact.lanes[lane], tolerance);
        }
    }
};

} // namespace espgrade
