// verdict: accepted
__global__ void multiply(const float* A, const float* B, float* C, int n) {
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < n && column < n) {
        float sum = 0;
        for (int k = 0; k < n; ++k) {
            sum += A[row * n + k] * B[k * n + column];
        }
        C[row * n + column] = sum;
    }
}

void matrixProduct(const float* A, const float* B, float* C, int Width) {
    const int blocks = (Width + 15) / 16;
    multiply<<<dim3(blocks, blocks), dim3(16, 16)>>>(A, B, C, Width);
}
