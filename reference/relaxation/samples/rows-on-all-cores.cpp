// A good solution: the cores share the rows, and the sweeps take turns between two buffers.
// verdict: accepted
#include <algorithm>
#include <vector>

void relax(double* grid, const bool* changing, int n, int sweeps) {
    static std::vector<double> other;
    other.assign(grid, grid + n * n);
    const unsigned char* marks = reinterpret_cast<const unsigned char*>(changing);
    double* from = grid;
    double* to = other.data();
    for (int s = 0; s < sweeps; ++s, std::swap(from, to)) {
#pragma omp parallel for if (n > 100)
        for (int y = 1; y < n - 1; ++y) {
#pragma omp simd
            for (int i = y * n + 1; i < y * n + n - 1; ++i) {
                const double mean = 0.25 * (from[i - 1] + from[i + 1] + from[i - n] + from[i + n]);
                to[i] = marks[i] * mean + (1 - marks[i]) * from[i];
            }
        }
    }
    if (from != grid) {
        std::copy(from, from + n * n, grid);
    }
}
