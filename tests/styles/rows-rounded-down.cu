// The blocks along y are rounded down. From sweep to sweep, the error spreads inwards.
// task: relaxation
// verdict: wrong_answer
// causes: grid_rounded_down
__global__ void sweep(const double* from, double* to, const bool* changing, int n) {
    const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 4 + threadIdx.y, i = y * n + x;
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && changing[i])
        to[i] = 0.25 * (from[i - 1] + from[i + 1] + from[i - n] + from[i + n]);
}

void relax(double* grid, const bool* changing, int n, int sweeps) {
    double* before;
    cudaMalloc(&before, sizeof(double) * n * n);
    for (int s = 0; s < sweeps; ++s) {
        cudaMemcpy(before, grid, sizeof(double) * n * n, cudaMemcpyDeviceToDevice);
        sweep<<<dim3((n + 31) / 32, n / 4), dim3(32, 4)>>>(before, grid, changing, n);
    }
    cudaFree(before);
}
