// Intrinsics that work on the four bytes, or the two halves, of a word.
#pragma once

#include "intrinsics.h"

namespace __espgrade {

template <class Part> constexpr int part_bits = 8 * sizeof(Part);

template <class Part> constexpr int part_of(unsigned word, int index) {
    return (Part)(word >> index * part_bits<Part>);
}

template <class Part> constexpr int clamped(int value) {
    constexpr int most = (1 << (part_bits<Part> - std::is_signed_v<Part>)) - 1;
    constexpr int least = std::is_signed_v<Part> ? -most - 1 : 0;
    return value > most ? most : value < least ? least : value;
}

constexpr int magnitude(int value) { return value < 0 ? -value : value; }

/// Applies `combine` to each pair of parts, and packs the results.
template <class Part, class Combine> unsigned each_part(unsigned a, unsigned b, Combine combine) {
    unsigned word = 0;
    for (int i = 0; i < 32 / part_bits<Part>; ++i) {
        const auto part =
            (std::make_unsigned_t<Part>)combine(part_of<Part>(a, i), part_of<Part>(b, i));
        word |= (unsigned)part << i * part_bits<Part>;
    }
    return word;
}

template <class Part> unsigned sum_of_distances(unsigned a, unsigned b) {
    unsigned sum = 0;
    for (int i = 0; i < 32 / part_bits<Part>; ++i) {
        sum += magnitude(part_of<Part>(a, i) - part_of<Part>(b, i));
    }
    return sum;
}

/// Over the parts of `a`, and as many bytes of `b` from `first_byte` on.
template <class Part, class Byte> unsigned dot_product(unsigned a, unsigned b, int first_byte) {
    unsigned sum = 0;
    for (int i = 0; i < 32 / part_bits<Part>; ++i) {
        sum += part_of<Part>(a, i) * part_of<Byte>(b, first_byte + i);
    }
    return sum;
}

} // namespace __espgrade

// Templates, so that a file pays nothing for the many that it does not call. In `result`, x and y
// are one part of each word.
#define ESPGRADE_PACKED_AS(name, Type, result, ...)                                                \
    template <class Part = Type> unsigned name(unsigned a, __VA_ARGS__) {                          \
        using namespace __espgrade;                                                                \
        return each_part<Part>(a, b, [](int x, int y) { return (void)y, result; });                \
    }
#define ESPGRADE_PACKED(name, sign, result)                                                        \
    ESPGRADE_PACKED_AS(name##2, sign short, result, unsigned b)                                    \
    ESPGRADE_PACKED_AS(name##4, sign char, result, unsigned b)
#define ESPGRADE_PACKED_UNARY(name, result)                                                        \
    ESPGRADE_PACKED_AS(name##2, short, result, unsigned b = 0)                                     \
    ESPGRADE_PACKED_AS(name##4, signed char, result, unsigned b = 0)
#define ESPGRADE_PACKED_EITHER_SIGN(name, result)                                                  \
    ESPGRADE_PACKED(name##s, signed, result) ESPGRADE_PACKED(name##u, unsigned, result)
#define ESPGRADE_PACKED_ORDER(relation, test)                                                      \
    ESPGRADE_PACKED_EITHER_SIGN(__vcmp##relation, -(test))                                         \
    ESPGRADE_PACKED_EITHER_SIGN(__vset##relation, test)

ESPGRADE_PACKED_UNARY(__vabs, magnitude(x))
ESPGRADE_PACKED_UNARY(__vabsss, clamped<Part>(magnitude(x)))
ESPGRADE_PACKED_UNARY(__vneg, -x)
ESPGRADE_PACKED_UNARY(__vnegss, clamped<Part>(-x))
ESPGRADE_PACKED(__vadd, unsigned, x + y)
ESPGRADE_PACKED(__vaddss, signed, clamped<Part>(x + y))
ESPGRADE_PACKED(__vaddus, unsigned, clamped<Part>(x + y))
ESPGRADE_PACKED(__vsub, unsigned, x - y)
ESPGRADE_PACKED(__vsubss, signed, clamped<Part>(x - y))
ESPGRADE_PACKED(__vsubus, unsigned, clamped<Part>(x - y))
ESPGRADE_PACKED(__vhaddu, unsigned, (x + y) / 2)
ESPGRADE_PACKED(__vcmpeq, unsigned, -(x == y))
ESPGRADE_PACKED(__vcmpne, unsigned, -(x != y))
ESPGRADE_PACKED(__vseteq, unsigned, x == y)
ESPGRADE_PACKED(__vsetne, unsigned, x != y)
ESPGRADE_PACKED_EITHER_SIGN(__vavg, (x + y + (x + y < 0 ? -1 : 1)) / 2)
ESPGRADE_PACKED_EITHER_SIGN(__vabsdiff, magnitude(x - y))
ESPGRADE_PACKED_EITHER_SIGN(__vmax, x > y ? x : y)
ESPGRADE_PACKED_EITHER_SIGN(__vmin, x < y ? x : y)
ESPGRADE_PACKED_ORDER(ge, x >= y)
ESPGRADE_PACKED_ORDER(gt, x > y)
ESPGRADE_PACKED_ORDER(le, x <= y)
ESPGRADE_PACKED_ORDER(lt, x < y)
#undef ESPGRADE_PACKED_ORDER
#undef ESPGRADE_PACKED_EITHER_SIGN
#undef ESPGRADE_PACKED_UNARY
#undef ESPGRADE_PACKED
#undef ESPGRADE_PACKED_AS

inline unsigned __vsads2(unsigned a, unsigned b) {
    return __espgrade::sum_of_distances<short>(a, b);
}
inline unsigned __vsadu2(unsigned a, unsigned b) {
    return __espgrade::sum_of_distances<unsigned short>(a, b);
}
inline unsigned __vsads4(unsigned a, unsigned b) {
    return __espgrade::sum_of_distances<signed char>(a, b);
}
inline unsigned __vsadu4(unsigned a, unsigned b) {
    return __espgrade::sum_of_distances<unsigned char>(a, b);
}

#define ESPGRADE_DOT_PRODUCT(name, Part, Parts, first_byte)                                        \
    inline int name(int a, int b, int add) {                                                       \
        return add + __espgrade::dot_product<signed Part, signed char>(a, b, first_byte);          \
    }                                                                                              \
    inline unsigned name(unsigned a, unsigned b, unsigned add) {                                   \
        return add + __espgrade::dot_product<unsigned Part, unsigned char>(a, b, first_byte);      \
    }                                                                                              \
    inline int name(Parts a, char4 b, int add) {                                                   \
        return name(__builtin_bit_cast(int, a), __builtin_bit_cast(int, b), add);                  \
    }                                                                                              \
    inline unsigned name(u##Parts a, uchar4 b, unsigned add) {                                     \
        return name(__builtin_bit_cast(unsigned, a), __builtin_bit_cast(unsigned, b), add);        \
    }
ESPGRADE_DOT_PRODUCT(__dp4a, char, char4, 0)
ESPGRADE_DOT_PRODUCT(__dp2a_lo, short, short2, 0)
ESPGRADE_DOT_PRODUCT(__dp2a_hi, short, short2, 2)
#undef ESPGRADE_DOT_PRODUCT

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
    const unsigned long long bytes = (unsigned long long)high << 32 | low;
    unsigned word = 0;
    for (int i = 0; i < 4; ++i) {
        word |= (unsigned)(bytes >> 8 * (selectors >> 4 * i & 7) & 0xff) << 8 * i;
    }
    return word;
}
