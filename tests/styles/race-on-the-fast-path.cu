// Only widths that are multiples of 128 take the tiled kernel, which lacks its second barrier.
// task: matrix-product
// verdict: data_race
template <bool is_fast> __global__ void multiply(const float* A, const float* B, float* C, int n) {
    __shared__ float piece[64];
    const int row = blockIdx.y, column = blockIdx.x * 64 + threadIdx.x;
    float sum = 0;
    for (int base = 0; is_fast && base < n; base += 64) {
        piece[threadIdx.x] = A[row * n + base + threadIdx.x];
        __syncthreads();
        for (int k = 0; k < 64; ++k)
            sum += piece[k] * B[(base + k) * n + column];
    }
    for (int k = 0; !is_fast && column < n && k < n; ++k)
        sum += A[row * n + k] * B[k * n + column];
    if (column < n)
        C[row * n + column] = sum;
}

void matrixProduct(const float* A, const float* B, float* C, int n) {
    const dim3 blocks((n + 63) / 64, n);
    if (n % 128 == 0)
        multiply<true><<<blocks, 64>>>(A, B, C, n);
    else
        multiply<false><<<blocks, 64>>>(A, B, C, n);
}
