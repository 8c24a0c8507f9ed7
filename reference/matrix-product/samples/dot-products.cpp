// verdict: accepted
void matrixProduct(const float* A, const float* B, float* C, int n) {
    for (int i = 0; i < n * n; ++i) {
        float sum = 0;
        for (int k = 0; k < n; ++k) {
            sum += A[i / n * n + k] * B[k * n + i % n];
        }
        C[i] = sum;
    }
}
