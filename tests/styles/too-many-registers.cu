// 96 sums a thread, in blocks of 1024 threads. Only nvcc can count the registers.
// verdict: runtime_error
// without nvcc: accepted
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    const int first = flat_index() * 96;
    if (first >= cube(size))
        return;
    float sums[96] = {};
    for (int a = 0; a < n; ++a) {
#pragma unroll
        for (int k = 0; k < 96; ++k)
            sums[k] += first + k < cube(size) ? term(atoms[a], first + k, gs, size) : 0;
    }
#pragma unroll
    for (int k = 0; k < 96; ++k)
        if (first + k < cube(size))
            grid[first + k] = sums[k];
}

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 96 * 1024), 1024>>>(ARGUMENTS); }
