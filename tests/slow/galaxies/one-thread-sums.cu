// Has one thread add up each round's terms, while the others wait.
// cause: barrier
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
    __shared__ float terms[256];
    float sum = 0;
#ifdef MENDED
    {
        float own = 0;
        for (int j = blockIdx.x + 1 + threadIdx.x; j < n; j += 256) {
            own += term(A, B, blockIdx.x, j);
        }
        terms[threadIdx.x] = own;
#else
    for (int first = blockIdx.x + 1; first < n; first += 256) {
        const int j = first + threadIdx.x;
        terms[threadIdx.x] = j < n ? term(A, B, blockIdx.x, j) : 0;
#endif
        __syncthreads();
        if (threadIdx.x == 0) {
            float round = 0;
            for (int k = 0; k < 256; ++k) {
                round += terms[k];
            }
            sum += round;
        }
        __syncthreads(); // here
    }
    if (threadIdx.x == 0) {
        atomicAdd(&total, sum);
    }
}

float solveGPU(sGalaxy A, sGalaxy B, int n) {
    float sum = 0;
    cudaMemcpyToSymbol(total, &sum, sizeof sum);
    rows<<<n, 256>>>(A, B, n);
    cudaMemcpyFromSymbol(&sum, total, sizeof sum);
    return sqrtf(sum / ((float)n * (n - 1)));
}
