// It works in place, and keeps the rows that it has overwritten but still needs.
// verdict: accepted
#include <vector>

void relax(double* grid, const bool* changing, int n, int sweeps) {
    for (int s = 0; s < sweeps; ++s) {
        std::vector<double> above(grid, grid + n), own;
        for (int y = 1; y < n - 1; ++y, above.swap(own)) {
            double* row = grid + y * n;
            own.assign(row, row + n);
            for (int x = 1; x < n - 1; ++x) {
                const double mean =
                    0.25 * (above[x] + row[x + n]) + 0.25 * (own[x - 1] + own[x + 1]);
                row[x] = changing[y * n + x] ? mean : own[x];
            }
        }
    }
}
