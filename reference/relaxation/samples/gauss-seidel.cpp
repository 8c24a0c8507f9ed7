// It uses the neighbours that this sweep has changed already.
// verdict: wrong_answer
void relax(double* grid, const bool* changing, int n, int sweeps) {
    for (int s = 0; s < sweeps; ++s) {
        for (int i = n; i < n * n - n; ++i) {
            if (i % n > 0 && i % n < n - 1 && changing[i]) {
                grid[i] = (grid[i - 1] + grid[i + 1] + grid[i - n] + grid[i + n]) / 4;
            }
        }
    }
}
