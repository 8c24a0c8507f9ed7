// Each core keeps its rows through all sweeps, so that they stay in its cache, and a row has no
// branches, so that it becomes vector instructions. Grades are shares of this speed, so a release
// never changes it.
#include <algorithm>
#include <cstdint>
#include <vector>

#ifdef __x86_64__
#define VECTORISED [[gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]
#else
#define VECTORISED
#endif

namespace {

// NOLINTNEXTLINE(clang-diagnostic-unknown-attributes): GCC builds it.
VECTORISED [[gnu::optimize("no-trapping-math")]] void
sweep_row(const double* __restrict from, double* __restrict to,
          const std::uint8_t* __restrict changing, std::ptrdiff_t n) {
    for (std::ptrdiff_t x = 1; x < n - 1; ++x) {
        const double mean = 0.25 * (from[x - n] + from[x + n] + from[x - 1] + from[x + 1]);
        const double own = from[x];
        to[x] = changing[x] != 0 ? mean : own;
    }
    to[0] = from[0];
    to[n - 1] = from[n - 1];
}

} // namespace

void relax(double* grid, const bool* changing, int n, int sweeps) {
    static std::vector<double> kept;
    const std::ptrdiff_t size = n;
    kept.resize(std::max<std::size_t>(kept.size(), size * size));
    double* const other = kept.data();
    std::copy_n(grid, size, other);
    std::copy_n(grid + size * (size - 1), size, other + size * (size - 1));
#pragma omp parallel if (n > 100)
    for (int sweep = 0; sweep < sweeps + sweeps % 2; ++sweep) {
        const double* from = sweep % 2 == 0 ? grid : other;
        double* to = sweep % 2 == 0 ? other : grid;
#pragma omp for schedule(static)
        for (std::ptrdiff_t start = size; start < size * (size - 1); start += size) {
            if (sweep < sweeps) {
                sweep_row(from + start, to + start,
                          reinterpret_cast<const std::uint8_t*>(changing) + start, size);
            } else {
                std::copy_n(from + start, size, to + start);
            }
        }
    }
}
