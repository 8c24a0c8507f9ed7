// verdict: accepted
__global__ void multiply(const float* A, const float* B, float* C, int n) {
    __shared__ float a[16][16], b[16][16];
    const int x = threadIdx.x, y = threadIdx.y;
    const int row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
    float sum = 0;
    for (int base = 0; base < n; base += 16) {
        a[y][x] = row < n && base + x < n ? A[row * n + base + x] : 0;
        b[y][x] = column < n && base + y < n ? B[(base + y) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < 16; ++k) {
            sum += a[y][k] * b[k][x];
        }
        __syncthreads();
    }
    if (row < n && column < n) {
        C[row * n + column] = sum;
    }
}

void matrixProduct(const float* A, const float* B, float* C, int Width) {
    const int blocks = (Width + 15) / 16;
    multiply<<<dim3(blocks, blocks), dim3(16, 16)>>>(A, B, C, Width);
}
