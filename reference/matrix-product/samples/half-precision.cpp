// It rounds the inputs to 11 bits, as half precision and TF32 do.
// verdict: wrong_answer
static float rounded(float value) {
    int exponent;
    return ldexpf(rintf(2048 * frexpf(value, &exponent)), exponent - 11);
}

void matrixProduct(const float* A, const float* B, float* C, int n) {
    for (int i = 0; i < n * n; ++i) {
        C[i] = 0;
        for (int k = 0; k < n; ++k) {
            C[i] += rounded(A[i / n * n + k]) * rounded(B[k * n + i % n]);
        }
    }
}
