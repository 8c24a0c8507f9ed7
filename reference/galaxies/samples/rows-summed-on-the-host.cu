// verdict: accepted
#include "pair.h"

#include <vector>

__global__ void rows(sGalaxy A, sGalaxy B, int n, float* sums) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        sums[i] = row_sum(A, B, i, 0, i);
    }
}

float solveGPU(sGalaxy A, sGalaxy B, int n) {
    float* on_device;
    cudaMalloc(&on_device, n * sizeof(float));
    rows<<<(n + 63) / 64, 64>>>(A, B, n, on_device);
    std::vector<float> sums(n);
    cudaMemcpy(sums.data(), on_device, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(on_device);
    double sum = 0;
    for (const float row : sums) {
        sum += row;
    }
    return sqrt(sum / n / (n - 1));
}
