// Reads a tile down its columns, which all lie in one bank.
// cause: bank_conflicts
__global__ void product(const float* a, const float* b, float* c, int n) {
    const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    float sum = 0;
#ifdef MENDED
    __shared__ float left[32][32], right[32][33];
#else
    __shared__ float left[32][32], right[32][32];
#endif
    const int u = threadIdx.x, v = threadIdx.y;
    for (int first = 0; first < n; first += 32) {
        left[v][u] = y < n && first + u < n ? a[y * n + first + u] : 0;
        right[u][v] = x < n && first + v < n ? b[(first + v) * n + x] : 0;
        __syncthreads();
        for (int i = 0; i < 32; ++i) {
            sum += left[v][i] * right[u][i]; // here
        }
        __syncthreads();
    }
    if (x < n && y < n) {
        c[y * n + x] = sum;
    }
}

void matrixProduct(const float* A, const float* B, float* C, int Width) {
    const int tiles = (Width + 31) / 32;
    product<<<dim3(tiles, tiles), dim3(32, 32)>>>(A, B, C, Width);
}
