// The order of summation that errs most, as its partial sums grow the largest.
// verdict: accepted
void matrixProduct(const float* A, const float* B, float* C, int n) {
#pragma omp parallel for
    for (int row = 0; row < n; ++row) {
        float* sums = C + row * n;
        for (int column = 0; column < n; ++column) {
            sums[column] = 0;
        }
        for (int k = 0; k < 2 * n; ++k) {
            const float sign = k < n ? 1 : -1, a = A[row * n + k % n];
            const float* b = B + k % n * n;
            for (int column = 0; column < n; ++column) {
                sums[column] += sign * a * b[column] > 0 ? a * b[column] : 0;
            }
        }
    }
}
