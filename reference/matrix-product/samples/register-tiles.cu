// A good solution: tiles in shared memory, and 4 × 4 elements in each thread's registers.
// verdict: accepted
constexpr int tile = 64, depth = 16;

__global__ void multiply(const float* A, const float* B, float* C, int n) {
    __shared__ float a[tile][depth + 1], b[depth][tile];
    const int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * tile, left = blockIdx.x * tile;
    float sums[4][4] = {};
    for (int base = 0; base < n; base += depth) {
        for (int i = 0; i < 4; ++i) {
            const int row = top + y + 16 * i, column = left + x + 16 * i;
            a[y + 16 * i][x] = row < n && base + x < n ? A[row * n + base + x] : 0;
            b[y][x + 16 * i] = column < n && base + y < n ? B[(base + y) * n + column] : 0;
        }
        __syncthreads();
        for (int k = 0; k < depth; ++k) {
            for (int i = 0; i < 4; ++i) {
                for (int j = 0; j < 4; ++j) {
                    sums[i][j] += a[y + 16 * i][k] * b[k][x + 16 * j];
                }
            }
        }
        __syncthreads();
    }
    for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 4; ++j) {
            const int row = top + y + 16 * i, column = left + x + 16 * j;
            if (row < n && column < n) {
                C[row * n + column] = sums[i][j];
            }
        }
    }
}

void matrixProduct(const float* A, const float* B, float* C, int Width) {
    const int blocks = (Width + tile - 1) / tile;
    multiply<<<dim3(blocks, blocks), dim3(16, 16)>>>(A, B, C, Width);
}
