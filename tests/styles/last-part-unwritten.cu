// The launch is sized for n - 1 rows, and the host's sum for n. If n is 1 more than a multiple of
// 256, the host adds a part that no block has written.
// task: galaxies
// verdict: wrong_answer
// causes: unwritten_memory
// names: added-n-257
#include "galaxies.h"

#include <numeric>
#include <vector>

__global__ void rows(sGalaxy A, sGalaxy B, int n, double* parts) {
    __shared__ double part;
    if (threadIdx.x == 0)
        part = 0;
    __syncthreads();
    const int i = blockIdx.x * 256 + threadIdx.x + 1;
    double row = 0;
    for (int j = 0; i < n && j < i; ++j)
        row += squared_change(A, B, i, j);
    atomicAdd(&part, row);
    __syncthreads();
    if (threadIdx.x == 0)
        parts[blockIdx.x] = part;
}

float solveGPU(sGalaxy A, sGalaxy B, int n) {
    std::vector<double> parts((n + 255) / 256);
    double* on_device;
    cudaMalloc(&on_device, parts.size() * sizeof(double));
    rows<<<(n - 1 + 255) / 256, 256>>>(A, B, n, on_device);
    cudaMemcpy(parts.data(), on_device, parts.size() * sizeof(double), cudaMemcpyDeviceToHost);
    cudaFree(on_device);
    return sqrt(std::accumulate(parts.begin(), parts.end(), 0.0) / n / (n - 1));
}
