// verdict: wrong_answer
// says: added_to_rubbish
void matrixProduct(const float* A, const float* B, float* C, int n) {
    for (int row = 0; row < n; ++row) {
        for (int k = 0; k < n; ++k) {
            for (int column = 0; column < n; ++column) {
                C[row * n + column] += A[row * n + k] * B[k * n + column];
            }
        }
    }
}
