// A good solution: the sweeps take turns between two buffers, and the second is kept between calls.
// verdict: accepted
__global__ void sweep(const double* __restrict__ from, double* __restrict__ to,
                      const bool* __restrict__ changing, int n) {
    const int x = blockIdx.x * 128 + threadIdx.x, y = blockIdx.y * 2 + threadIdx.y, i = y * n + x;
    if (x >= n || y >= n) {
        return;
    }
    double value = from[i];
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1) {
        const double mean = 0.25 * (from[i - 1] + from[i + 1] + from[i - n] + from[i + n]);
        value = changing[i] ? mean : value;
    }
    to[i] = value;
}

void relax(double* grid, const bool* changing, int n, int sweeps) {
    static double* other;
    static int largest;
    if (n > largest) {
        cudaFree(other);
        cudaMalloc(&other, sizeof(double) * n * n);
        largest = n;
    }
    const dim3 blocks((n + 127) / 128, (n + 1) / 2);
    for (int s = 0; s < sweeps; ++s) {
        sweep<<<blocks, dim3(128, 2)>>>(s % 2 ? other : grid, s % 2 ? grid : other, changing, n);
    }
    if (sweeps % 2 == 1) {
        cudaMemcpyAsync(grid, other, sizeof(double) * n * n, cudaMemcpyDeviceToDevice);
    }
}
