// verdict: wrong_answer
// says: tail_wrong
void vectorSum(const float* a, const float* b, float* c, int n) {
    for (int i = 0; i < n / 4 * 4; ++i) {
        c[i] = a[i] + b[i];
    }
}
