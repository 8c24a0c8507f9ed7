// Real numbers of 16 bits, for code that is compiled without CUDA's headers. They have the same
// bits as CUDA's half and bfloat16. Arithmetic converts them to float.
#pragma once

#include <cmath>
#include <cstdint>

#ifdef __CUDACC__
#define ESPGRADE_HOST_DEVICE __host__ __device__
#else
#define ESPGRADE_HOST_DEVICE
#endif

namespace espgrade {

template <class To, class From> ESPGRADE_HOST_DEVICE To same_bits(const From& from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    __builtin_memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof to);
    return to;
}

/// A sign bit, an exponent, and a fraction of `FractionBits` bits, as IEEE 754 lays them out.
template <int FractionBits> class NarrowFloat {
public:
    NarrowFloat() = default;

    /// Rounds to the nearest value, and a tie to the even one.
    ESPGRADE_HOST_DEVICE NarrowFloat(double value) {
        constexpr int dropped = 52 - FractionBits;
        const double size = std::fabs(value);
        auto bits = same_bits<std::uint64_t>(size);
        if (std::isnan(value)) {
            bits = sign_bit - 1;
        } else if (size < smallest() * (1U << FractionBits)) {
            bits = static_cast<std::uint64_t>(std::rint(size / smallest()));
        } else {
            bits += (std::uint64_t{1} << (dropped - 1)) - 1 + ((bits >> dropped) & 1);
            bits = (bits >> dropped) - (std::uint64_t{1023 - bias} << FractionBits);
            bits = bits < infinity ? bits : infinity;
        }
        bits_ = static_cast<std::uint16_t>(bits | (std::signbit(value) ? sign_bit : 0));
    }

    ESPGRADE_HOST_DEVICE operator float() const {
        constexpr int added = 23 - FractionBits;
        const std::uint32_t bits = bits_ & (sign_bit - 1);
        const float size =
            bits >= infinity ? same_bits<float>(0x7f800000 | (bits << added))
            : bits >> FractionBits == 0
                ? static_cast<float>(bits) * static_cast<float>(smallest())
                : same_bits<float>((bits << added) + (std::uint32_t{127 - bias} << 23));
        return (bits_ & sign_bit) != 0 ? -size : size;
    }

    NarrowFloat& operator+=(float other) { return *this = *this + other; }
    NarrowFloat& operator-=(float other) { return *this = *this - other; }
    NarrowFloat& operator*=(float other) { return *this = *this * other; }
    NarrowFloat& operator/=(float other) { return *this = *this / other; }

    /// The next value on the way to `target`, as std::nextafter gives it for a float.
    friend ESPGRADE_HOST_DEVICE NarrowFloat next_toward(NarrowFloat from, NarrowFloat target) {
        if (from == 0) {
            return target > 0 ? smallest() : -smallest();
        }
        from.bits_ += (target > from) == (from > 0) ? 1 : -1;
        return from;
    }

private:
    static constexpr std::uint32_t sign_bit = 0x8000;
    static constexpr std::uint32_t infinity = sign_bit - (1U << FractionBits);
    static constexpr int bias = (1 << (14 - FractionBits)) - 1;

    /// The least value above zero.
    ESPGRADE_HOST_DEVICE static double smallest() {
        return same_bits<double>(std::uint64_t{1024 - bias - FractionBits} << 52);
    }

    std::uint16_t bits_;
};

using Half = NarrowFloat<10>;
using BFloat16 = NarrowFloat<7>;

} // namespace espgrade
