#pragma once

#define ESPGRADE_VECTORS(name, Part)                                                               \
    struct name##1 { Part x; };                                                                    \
    struct alignas(2 * sizeof(Part)) name##2 { Part x, y; };                                       \
    struct name##3 { Part x, y, z; };                                                              \
    struct alignas(sizeof(Part) < 4 ? 4 * sizeof(Part) : 16) name##4 { Part x, y, z, w; };         \
    constexpr name##1 make_##name##1(Part x) { return {x}; }                                       \
    constexpr name##2 make_##name##2(Part x, Part y) { return {x, y}; }                            \
    constexpr name##3 make_##name##3(Part x, Part y, Part z) { return {x, y, z}; }                 \
    constexpr name##4 make_##name##4(Part x, Part y, Part z, Part w) { return {x, y, z, w}; }

ESPGRADE_VECTORS(char, signed char)
ESPGRADE_VECTORS(uchar, unsigned char)
ESPGRADE_VECTORS(short, short)
ESPGRADE_VECTORS(ushort, unsigned short)
ESPGRADE_VECTORS(int, int)
ESPGRADE_VECTORS(uint, unsigned)
ESPGRADE_VECTORS(long, long)
ESPGRADE_VECTORS(ulong, unsigned long)
ESPGRADE_VECTORS(longlong, long long)
ESPGRADE_VECTORS(ulonglong, unsigned long long)
ESPGRADE_VECTORS(float, float)
ESPGRADE_VECTORS(double, double)
#undef ESPGRADE_VECTORS

struct dim3 {
    unsigned x, y, z;

    constexpr dim3(unsigned across = 1, unsigned down = 1, unsigned deep = 1)
        : x(across), y(down), z(deep) {}
    constexpr dim3(uint3 extent) : x(extent.x), y(extent.y), z(extent.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};
