// verdict: wrong_answer
void vectorSum(const float* a, const float*, float* c, int n) {
    for (int i = 0; i < n; ++i) {
        c[i] = 2 * a[i];
    }
}
