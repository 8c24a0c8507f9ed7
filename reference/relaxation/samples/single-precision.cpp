// verdict: wrong_answer
#include <vector>

void relax(double* grid, const bool* changing, int n, int sweeps) {
    for (int s = 0; s < sweeps; ++s) {
        const std::vector<float> old(grid, grid + n * n);
        for (int i = n; i < n * n - n; ++i) {
            if (i % n > 0 && i % n < n - 1 && changing[i]) {
                grid[i] = (old[i - 1] + old[i + 1] + old[i - n] + old[i + n]) / 4;
            }
        }
    }
}
