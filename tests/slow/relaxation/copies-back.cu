// Copies the grid back after every sweep.
// cause: allocation_or_copy
__global__ void sweep(const double* from, double* to, const bool* changing, int n) {
    const int x = blockIdx.x * 128 + threadIdx.x, y = blockIdx.y * 2 + threadIdx.y;
    if (x < n && y < n) {
        const int i = y * n + x;
        double value = from[i];
        if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && changing[i]) {
            value = 0.25 * (from[i - 1] + from[i + 1] + from[i - n] + from[i + n]);
        }
        to[i] = value;
    }
}

void relax(double* grid, const bool* changing, int n, int sweeps) {
    const size_t bytes = sizeof(double) * n * n;
    const dim3 blocks((n + 127) / 128, (n + 1) / 2), threads(128, 2);
    double* other;
    cudaMalloc(&other, bytes);
#ifdef MENDED
    for (int s = 0; s < sweeps; ++s) {
        sweep<<<blocks, threads>>>(s % 2 ? other : grid, s % 2 ? grid : other, changing, n);
    }
    if (sweeps % 2 == 1) {
        cudaMemcpy(grid, other, bytes, cudaMemcpyDeviceToDevice);
    }
#else
    for (int s = 0; s < sweeps; ++s) {
        sweep<<<blocks, threads>>>(grid, other, changing, n);
        cudaMemcpy(grid, other, bytes, cudaMemcpyDeviceToDevice); // here
    }
#endif
    cudaFree(other);
}
