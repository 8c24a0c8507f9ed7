// bfloat16 is the upper half of a float. Each result is worked out in float, and then rounded.
#ifndef ESPGRADE_CUDA_BF16_H
#define ESPGRADE_CUDA_BF16_H
#pragma GCC system_header

#include <cuda_runtime.h>

struct __nv_bfloat16 {
    __nv_bfloat16() = default;
    template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
    __nv_bfloat16(Number number) : bits(rounded((float)number)) {}
    operator float() const { return __builtin_bit_cast(float, (unsigned)bits << 16); }

    static unsigned short rounded(float value) {
        const unsigned all = __builtin_bit_cast(unsigned, value);
        return value != value ? 0x7fff : (all + 0x7fff + (all >> 16 & 1)) >> 16;
    }
    unsigned short bits;
};

struct alignas(4) __nv_bfloat162 {
    __nv_bfloat16 x, y;
};

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

inline nv_bfloat16 __float2bfloat16(float a) { return a; }
inline nv_bfloat16 __float2bfloat16_rn(float a) { return a; }
inline float __bfloat162float(nv_bfloat16 a) { return a; }
inline nv_bfloat162 __floats2bfloat162_rn(float low, float high) { return {low, high}; }
inline nv_bfloat162 __float22bfloat162_rn(float2 a) { return {a.x, a.y}; }
inline float2 __bfloat1622float2(nv_bfloat162 a) { return {a.x, a.y}; }

#define ESPGRADE_OPERATOR(sign, name, pair_name)                                                   \
    inline nv_bfloat16 name(nv_bfloat16 a, nv_bfloat16 b) { return (float)a sign(float) b; }       \
    inline nv_bfloat162 pair_name(nv_bfloat162 a, nv_bfloat162 b) {                                \
        return {name(a.x, b.x), name(a.y, b.y)};                                                   \
    }                                                                                              \
    inline nv_bfloat16 operator sign(nv_bfloat16 a, nv_bfloat16 b) { return name(a, b); }          \
    inline nv_bfloat162 operator sign(nv_bfloat162 a, nv_bfloat162 b) { return pair_name(a, b); }  \
    ESPGRADE_INLINE nv_bfloat16& operator sign##=(nv_bfloat16 & a, nv_bfloat16 b) {                \
        return a = name(a, b);                                                                     \
    }

ESPGRADE_OPERATOR(+, __hadd, __hadd2)
ESPGRADE_OPERATOR(-, __hsub, __hsub2)
ESPGRADE_OPERATOR(*, __hmul, __hmul2)
ESPGRADE_OPERATOR(/, __hdiv, __h2div)
#undef ESPGRADE_OPERATOR

inline nv_bfloat16 __hfma(nv_bfloat16 a, nv_bfloat16 b, nv_bfloat16 c) { return fmaf(a, b, c); }
inline nv_bfloat16 __hmin(nv_bfloat16 a, nv_bfloat16 b) { return fminf(a, b); }
inline nv_bfloat16 __hmax(nv_bfloat16 a, nv_bfloat16 b) { return fmaxf(a, b); }

#endif
