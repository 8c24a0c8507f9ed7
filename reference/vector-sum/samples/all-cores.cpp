// verdict: accepted
void vectorSum(const float* __restrict a, const float* __restrict b, float* __restrict c, int n) {
#pragma omp parallel for schedule(static, 4096)
    for (int i = 0; i < n; ++i) {
        c[i] = b[i] + a[i];
    }
}
