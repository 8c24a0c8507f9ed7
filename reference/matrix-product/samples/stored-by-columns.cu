// verdict: wrong_answer
// says: transposed
__global__ void multiply(const float* A, const float* B, float* C, int n) {
    const int row = blockIdx.x, column = blockIdx.y * blockDim.x + threadIdx.x;
    if (column < n) {
        float sum = 0;
        for (int k = 0; k < n; ++k) {
            sum += A[row * n + k] * B[k * n + column];
        }
        C[column * n + row] = sum;
    }
}

void matrixProduct(const float* A, const float* B, float* C, int Width) {
    multiply<<<dim3(Width, (Width + 63) / 64), 64>>>(A, B, C, Width);
}
