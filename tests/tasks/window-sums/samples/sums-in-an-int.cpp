// verdict: wrong_answer
// says: overflow
unsigned windowSums(int64_t* sums, const int* values, int n) {
    for (int i = 0; i + WINDOW <= n; ++i) {
        unsigned sum = 0;
        for (int k = 0; k < WINDOW; ++k) {
            sum += values[i + k];
        }
        sums[i] = static_cast<int>(sum);
    }
    return sums[0];
}
