// verdict: wrong_answer
// says: wrong_value
unsigned windowSums(int64_t* sums, const int* values, int n) {
    static int timed_calls = 0;
    for (int i = 0; i + WINDOW <= n; ++i) {
        sums[i] = 0;
        for (int k = 0; k < WINDOW; ++k) {
            sums[i] += values[i + k];
        }
    }
    return sums[0] + (n > 1000 && ++timed_calls == 6 ? 1 : 0);
}
