// What CUDA's mathematics adds to the C library's. The fast intrinsics are exact here.
#pragma once

#define ESPGRADE_EXTREMES(Result, First, Second)                                                   \
    constexpr Result min(First a, Second b) { return (Result)b < (Result)a || a != a ? b : a; }    \
    constexpr Result max(First a, Second b) { return (Result)b > (Result)a || a != a ? b : a; }
#define ESPGRADE_EXTREMES_OF(Narrow, Wide)                                                         \
    ESPGRADE_EXTREMES(Narrow, Narrow, Narrow)                                                      \
    ESPGRADE_EXTREMES(Wide, Wide, Wide)                                                            \
    ESPGRADE_EXTREMES(Wide, Narrow, Wide)                                                          \
    ESPGRADE_EXTREMES(Wide, Wide, Narrow)
ESPGRADE_EXTREMES_OF(int, unsigned)
ESPGRADE_EXTREMES_OF(long, unsigned long)
ESPGRADE_EXTREMES_OF(long long, unsigned long long)
ESPGRADE_EXTREMES_OF(float, double)
#undef ESPGRADE_EXTREMES_OF
#undef ESPGRADE_EXTREMES

inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }
inline long long llmin(long long a, long long b) { return min(a, b); }
inline long long llmax(long long a, long long b) { return max(a, b); }

// In the form in which the C library declares some of these names.
#define ESPGRADE_MATH(Real, head, value)                                                           \
    extern "C" inline Real head noexcept { return (Real)(value); }

#define ESPGRADE_REAL_MATH(Real, f)                                                                \
    ESPGRADE_MATH(Real, rsqrt##f(Real x), 1 / sqrt((double)x))                                     \
    ESPGRADE_MATH(Real, rcbrt##f(Real x), 1 / cbrt((double)x))                                     \
    ESPGRADE_MATH(Real, rhypot##f(Real x, Real y), 1 / hypot((double)x, (double)y))                \
    ESPGRADE_MATH(Real, norm4d##f(Real x, Real y, Real z, Real w),                                 \
                  sqrt(1.0 * x * x + 1.0 * y * y + 1.0 * z * z + 1.0 * w * w))                     \
    ESPGRADE_MATH(Real, norm3d##f(Real x, Real y, Real z), norm4d(x, y, z, 0))                     \
    ESPGRADE_MATH(Real, rnorm4d##f(Real x, Real y, Real z, Real w), 1 / norm4d(x, y, z, w))        \
    ESPGRADE_MATH(Real, rnorm3d##f(Real x, Real y, Real z), 1 / norm4d(x, y, z, 0))                \
    ESPGRADE_MATH(Real, sinpi##f(Real x), sin(M_PI* x))                                            \
    ESPGRADE_MATH(Real, cospi##f(Real x), cos(M_PI* x))
ESPGRADE_REAL_MATH(double, )
ESPGRADE_REAL_MATH(float, f)
inline float rsqrt(float x) { return rsqrtf(x); }
inline float normf(int count, const float* parts) {
    double sum = 0;
    for (int i = 0; i < count; ++i) {
        sum += 1.0 * parts[i] * parts[i];
    }
    return (float)sqrt(sum);
}
inline float rnormf(int count, const float* parts) { return 1 / normf(count, parts); }

ESPGRADE_MATH(float, fdividef(float x, float y), x / y)
ESPGRADE_MATH(float, __fdividef(float x, float y), x / y)
ESPGRADE_MATH(float, __frsqrt_rn(float x), rsqrtf(x))
ESPGRADE_MATH(float, __saturatef(float x), min(max(x, 0.0F), 1.0F))
ESPGRADE_MATH(float, __expf(float x), expf(x))
ESPGRADE_MATH(float, __exp10f(float x), exp10f(x))
ESPGRADE_MATH(float, __logf(float x), logf(x))
ESPGRADE_MATH(float, __log2f(float x), log2f(x))
ESPGRADE_MATH(float, __log10f(float x), log10f(x))
ESPGRADE_MATH(float, __sinf(float x), sinf(x))
ESPGRADE_MATH(float, __cosf(float x), cosf(x))
ESPGRADE_MATH(float, __tanf(float x), tanf(x))
ESPGRADE_MATH(void, __sincosf(float x, float* sine, float* cosine), sincosf(x, sine, cosine))
// By way of the logarithm, as on a GPU: a negative base gives NaN.
ESPGRADE_MATH(float, __powf(float x, float y), exp2(y* log2((double)x)))

// All four round to nearest.
#define ESPGRADE_ROUNDED(Real, name, parameters, value)                                            \
    ESPGRADE_MATH(Real, name##_rn parameters, value)                                               \
    ESPGRADE_MATH(Real, name##_rz parameters, value)                                               \
    ESPGRADE_MATH(Real, name##_ru parameters, value)                                               \
    ESPGRADE_MATH(Real, name##_rd parameters, value)
#define ESPGRADE_ARITHMETIC(Real, prefix)                                                          \
    ESPGRADE_ROUNDED(Real, prefix##add, (Real x, Real y), x + y)                                   \
    ESPGRADE_ROUNDED(Real, prefix##sub, (Real x, Real y), x - y)                                   \
    ESPGRADE_ROUNDED(Real, prefix##mul, (Real x, Real y), (x * y))                                 \
    ESPGRADE_ROUNDED(Real, prefix##div, (Real x, Real y), x / y)                                   \
    ESPGRADE_ROUNDED(Real, prefix##rcp, (Real x), 1 / x)                                           \
    ESPGRADE_ROUNDED(Real, prefix##sqrt, (Real x), sqrt(x))
ESPGRADE_ARITHMETIC(float, __f)
ESPGRADE_ARITHMETIC(double, __d)
ESPGRADE_ROUNDED(float, __fmaf, (float x, float y, float z), fmaf(x, y, z))
ESPGRADE_ROUNDED(double, __fma, (double x, double y, double z), fma(x, y, z))
ESPGRADE_ROUNDED(float, __int2float, (int x), x)
ESPGRADE_ROUNDED(float, __uint2float, (unsigned x), x)
ESPGRADE_ROUNDED(float, __ll2float, (long long x), x)
ESPGRADE_ROUNDED(float, __double2float, (double x), x)
ESPGRADE_ROUNDED(double, __ll2double, (long long x), x)
ESPGRADE_MATH(double, __int2double_rn(int x), x)
ESPGRADE_MATH(double, __uint2double_rn(unsigned x), x)

#undef ESPGRADE_ARITHMETIC
#undef ESPGRADE_ROUNDED
#undef ESPGRADE_REAL_MATH
#undef ESPGRADE_MATH
