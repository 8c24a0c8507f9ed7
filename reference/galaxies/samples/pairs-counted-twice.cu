// verdict: wrong_answer
// says: constant_factor
#include "pair.h"

__global__ void rows(sGalaxy A, sGalaxy B, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomicAdd(&total, row_sum(A, B, i, 0, n));
    }
}

float solveGPU(sGalaxy A, sGalaxy B, int n) {
    rows<<<(n + 127) / 128, 128>>>(A, B, n);
    return sqrtf(take_total() / ((float)n * (n - 1)));
}
