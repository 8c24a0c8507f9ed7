// A core copies a strip of B's columns side by side, where it stays in the cache, and makes six
// rows of that strip of C at a time in vector registers. Grades are shares of this speed, so a
// release never changes it.
#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

namespace {

constexpr int strip_rows = 6;

template <class Vector>
[[gnu::always_inline]] inline void multiply_strips(const float* a, const float* b, float* c,
                                                   int width) {
    using Row = std::array<Vector, 2>;
    constexpr int strip_columns = sizeof(Row) / sizeof(float);
    const auto size = static_cast<std::size_t>(width);
    std::vector<float> strip(size * strip_columns);
#pragma omp for schedule(dynamic)
    for (int left = 0; left < width; left += strip_columns) {
        const std::size_t bytes = std::min(strip_columns, width - left) * sizeof(float);
        for (std::size_t k = 0; k < size; ++k) {
            std::memcpy(&strip[k * strip_columns], b + k * size + left, bytes);
        }
        for (int top = 0; top < width; top += strip_rows) {
            std::array<const float*, strip_rows> rows{};
            for (int r = 0; r < strip_rows; ++r) {
                rows[r] = a + std::min(top + r, width - 1) * size;
            }
            std::array<Row, strip_rows> sums{};
            for (std::size_t k = 0; k < size; ++k) {
                Vector first;
                Vector second;
                std::memcpy(&first, &strip[k * strip_columns], sizeof first);
                std::memcpy(&second, &strip[k * strip_columns + strip_columns / 2], sizeof second);
#pragma GCC unroll 6
                for (int r = 0; r < strip_rows; ++r) {
                    sums[r][0] += rows[r][k] * first;
                    sums[r][1] += rows[r][k] * second;
                }
            }
            const std::array<Row, strip_rows> finished = sums;
            for (int r = 0; r < std::min(strip_rows, width - top); ++r) {
                std::memcpy(c + (top + r) * size + left, finished[r].data(), bytes);
            }
        }
    }
}

using Four = float __attribute__((vector_size(16)));

#ifdef __x86_64__
using Eight = float __attribute__((vector_size(32)));
using Sixteen = float __attribute__((vector_size(64)));

[[gnu::target("avx512f")]] void with_avx512(const float* a, const float* b, float* c, int width) {
    multiply_strips<Sixteen>(a, b, c, width);
}

[[gnu::target("avx2,fma")]] void with_avx2(const float* a, const float* b, float* c, int width) {
    multiply_strips<Eight>(a, b, c, width);
}
#endif

void take_part(const float* a, const float* b, float* c, int width) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) {
        return with_avx512(a, b, c, width);
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        return with_avx2(a, b, c, width);
    }
#endif
    multiply_strips<Four>(a, b, c, width);
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): the interface's names.
void matrixProduct(const float* A, const float* B, float* C, int Width) {
#pragma omp parallel if (Width > 64)
    take_part(A, B, C, Width);
}
