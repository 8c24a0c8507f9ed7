// verdict: wrong_answer
// says: tail_wrong
void matrixProduct(const float* A, const float* B, float* C, int n) {
    for (int row = 0; row < n / 8 * 8; ++row) {
        for (int column = 0; column < n / 8 * 8; ++column) {
            float sum = 0;
            for (int k = 0; k < n; ++k) {
                sum += A[row * n + k] * B[k * n + column];
            }
            C[row * n + column] = sum;
        }
    }
}
