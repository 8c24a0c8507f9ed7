// n·(n − 1) passes the largest int from 46,342 stars, which only a GPU's cases reach.
// verdict: wrong_answer
// emulated: accepted
#include "pair.h"

__global__ void rows(sGalaxy A, sGalaxy B, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomicAdd(&total, row_sum(A, B, i, 0, i));
    }
}

float solveGPU(sGalaxy A, sGalaxy B, int n) {
    rows<<<(n + 127) / 128, 128>>>(A, B, n);
    return sqrtf(take_total() / (int)((unsigned)n * (n - 1)));
}
