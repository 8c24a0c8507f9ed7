// Efficiency points go by the share of this solution's speed. Students never get it.
void scaledSum(float scale, const float* x, float* y, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
        y[i] += scale * x[i];
    }
}
