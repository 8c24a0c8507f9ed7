// Threads draw points from a counter in a __device__ variable.
// verdict: accepted
#include "potential.h"

__device__ unsigned next_point = 7;

__global__ void kernel(PARAMETERS) {
    for (unsigned i; (i = atomicAdd(&next_point, 1)) < cube(size);)
        grid[i] = potential(atoms, n, i, gs, size);
}

void coulomb(PARAMETERS) {
    void* counter;
    cudaGetSymbolAddress(&counter, next_point);
    cudaMemset(counter, 0, sizeof(unsigned));
    kernel<<<64, 64>>>(ARGUMENTS);
}
