// No thread takes the last star. The one number that comes out shows no pattern.
// task: galaxies
// verdict: wrong_answer
// causes: input_ignored
#include "galaxies.h"

__device__ double total;

__global__ void rows(sGalaxy A, sGalaxy B, int n) {
    const int i = blockIdx.x * 64 + threadIdx.x;
    double row = 0;
    for (int j = 0; i < n - 1 && j < i; ++j)
        row += squared_change(A, B, i, j);
    atomicAdd(&total, row);
}

float solveGPU(sGalaxy A, sGalaxy B, int n) {
    double sum = 0;
    cudaMemcpyToSymbol(total, &sum, sizeof sum);
    rows<<<n / 64 + 1, 64>>>(A, B, n);
    cudaMemcpyFromSymbol(&sum, total, sizeof sum);
    return sqrt(sum / n / (n - 1));
}
