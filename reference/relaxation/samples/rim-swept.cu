// It trusts `changing` to be false on the rim, and reads outside the grid there.
// verdict: memory_error
__global__ void sweep(const double* grid, double* next, const bool* changing, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n * n) {
        next[i] =
            changing[i] ? (grid[i - 1] + grid[i + 1] + grid[i - n] + grid[i + n]) / 4 : grid[i];
    }
}

void relax(double* grid, const bool* changing, int n, int sweeps) {
    double* next;
    cudaMalloc(&next, sizeof(double) * n * n);
    for (int s = 0; s < sweeps; ++s) {
        sweep<<<(n * n + 255) / 256, 256>>>(grid, next, changing, n);
        cudaMemcpy(grid, next, sizeof(double) * n * n, cudaMemcpyDeviceToDevice);
    }
    cudaFree(next);
}
