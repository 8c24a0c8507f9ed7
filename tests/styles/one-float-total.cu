// Every pair's term goes into the same float.
// task: galaxies
// verdict: wrong_answer
// causes: long_sum_rounding
#include "galaxies.h"

__global__ void pairs(sGalaxy A, sGalaxy B, float* total) {
    for (int j = threadIdx.x; j < blockIdx.x; j += 32)
        atomicAdd(total, squared_change(A, B, blockIdx.x, j));
}

float solveGPU(sGalaxy A, sGalaxy B, int n) {
    float sum = 0, *total;
    cudaMalloc(&total, sizeof sum);
    cudaMemset(total, 0, sizeof sum);
    pairs<<<n, 32>>>(A, B, total);
    cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost);
    cudaFree(total);
    return sqrtf(sum / n / (n - 1));
}
