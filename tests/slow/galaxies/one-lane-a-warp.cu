// Lets only the first thread of each warp work.
// cause: idle_threads
__device__ float total;

__device__ float distance(sGalaxy g, int i, int j) {
    const float x = g.x[i] - g.x[j], y = g.y[i] - g.y[j], z = g.z[i] - g.z[j];
    return sqrtf(x * x + y * y + z * z);
}

__device__ float term(sGalaxy A, sGalaxy B, int i, int j) {
    const float change = distance(A, i, j) - distance(B, i, j);
    return change * change;
}

__global__ void rows(sGalaxy A, sGalaxy B, int n) {
#ifdef MENDED
    const int workers = 32;
#else
    const int workers = 1;
#endif
    const int i = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
    float sum = 0;
    if (lane < workers) {
        for (int j = i + 1 + lane; j < n; j += workers) {
            sum += term(A, B, i, j);
        }
    }
    for (int step = 16; step > 0; step /= 2) {
        sum += __shfl_down_sync(~0u, sum, step);
    }
    if (lane == 0) {
        atomicAdd(&total, sum);
    }
}

float solveGPU(sGalaxy A, sGalaxy B, int n) {
    float sum = 0;
    cudaMemcpyToSymbol(total, &sum, sizeof sum);
    rows<<<n / 4 + 1, 128>>>(A, B, n);
    cudaMemcpyFromSymbol(&sum, total, sizeof sum);
    return sqrtf(sum / ((float)n * (n - 1)));
}
