unsigned windowSums(int64_t* sums, const int* values, int n) {
    for (int i = 0; i + WINDOW <= n; ++i) {
        sums[i] = 0;
        for (int k = 0; k < WINDOW; ++k) {
            sums[i] += values[i + k];
        }
    }
    return sums[0];
}
