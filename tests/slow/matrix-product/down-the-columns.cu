// Gives neighbouring threads different rows.
// cause: uncoalesced
__global__ void product(const float* a, const float* b, float* c, int n) {
#ifdef MENDED
    const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
#else
    const int y = blockIdx.x * 32 + threadIdx.x, x = blockIdx.y * 32 + threadIdx.y;
#endif
    if (x < n && y < n) {
        float sum = 0;
        for (int i = 0; i < n; ++i) {
            const float left = a[y * n + i]; // here
            const float right = b[i * n + x];
            sum += left * right;
        }
        c[y * n + x] = sum;
    }
}

void matrixProduct(const float* A, const float* B, float* C, int Width) {
    const int tiles = (Width + 31) / 32;
    product<<<dim3(tiles, tiles), dim3(32, 32)>>>(A, B, C, Width);
}
