// verdict: memory_error
__global__ void multiply(const float* A, float* B, int n) {
    const int row = blockIdx.x, column = blockIdx.y * blockDim.x + threadIdx.x;
    if (column < n) {
        float sum = 0;
        for (int k = 0; k < n; ++k) {
            sum += A[row * n + k] * B[k * n + column];
        }
        B[row * n + column] = sum;
    }
}

void matrixProduct(const float* A, const float* B, float*, int Width) {
    multiply<<<dim3(Width, (Width + 63) / 64), 64>>>(A, (float*)B, Width);
}
