// verdict: accepted
__global__ void sweep(const double* from, double* to, const bool* changing, int n) {
    const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y, i = y * n + x;
    if (x < n && y < n) {
        const bool changes = x > 0 && x < n - 1 && y > 0 && y < n - 1 && changing[i];
        to[i] =
            changes ? 0.25 * ((from[i - 1] + from[i + 1]) + (from[i - n] + from[i + n])) : from[i];
    }
}

void relax(double* grid, const bool* changing, int n, int sweeps) {
    double* buffers[2] = {grid};
    cudaMalloc(&buffers[1], sizeof(double) * n * n);
    for (int s = 0; s < sweeps; ++s) {
        sweep<<<dim3((n + 31) / 32, (n + 7) / 8), dim3(32, 8)>>>(buffers[s % 2], buffers[1 - s % 2],
                                                                 changing, n);
    }
    if (sweeps % 2 == 1) {
        cudaMemcpy(grid, buffers[1], sizeof(double) * n * n, cudaMemcpyDeviceToDevice);
    }
    cudaFree(buffers[1]);
}
