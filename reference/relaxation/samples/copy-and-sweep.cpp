// verdict: accepted
#include <vector>

void relax(double* grid, const bool* changing, int n, int sweeps) {
    for (int s = 0; s < sweeps; ++s) {
        const std::vector<double> old(grid, grid + n * n);
        for (int y = 1; y < n - 1; ++y) {
            for (int i = y * n + 1; i < y * n + n - 1; ++i) {
                if (changing[i]) {
                    grid[i] = (old[i - 1] + old[i + 1] + old[i - n] + old[i + n]) / 4;
                }
            }
        }
    }
}
