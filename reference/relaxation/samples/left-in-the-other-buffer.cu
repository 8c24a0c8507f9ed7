// verdict: wrong_answer
__global__ void sweep(const double* from, double* to, const bool* changing, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x, x = i % n, y = i / n;
    if (y < n) {
        const bool changes = x > 0 && x < n - 1 && y > 0 && y < n - 1 && changing[i];
        to[i] = changes ? (from[i - 1] + from[i + 1] + from[i - n] + from[i + n]) / 4 : from[i];
    }
}

void relax(double* grid, const bool* changing, int n, int sweeps) {
    double* buffers[2] = {grid};
    cudaMalloc(&buffers[1], sizeof(double) * n * n);
    for (int s = 0; s < sweeps; ++s) {
        sweep<<<(n * n + 255) / 256, 256>>>(buffers[s % 2], buffers[1 - s % 2], changing, n);
    }
    cudaFree(buffers[1]);
}
