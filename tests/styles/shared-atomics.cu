// Two warps add to the same shared sums.
// verdict: accepted
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    __shared__ float sums[32];
    const int i = blockIdx.x * 32 + threadIdx.x;
    if (threadIdx.y == 0)
        sums[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&sums[threadIdx.x], potential(atoms, n, i, gs, size, threadIdx.y, 2));
    __syncthreads();
    if (threadIdx.y == 1 && i < cube(size))
        grid[i] = sums[threadIdx.x];
}

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 32), dim3(32, 2)>>>(ARGUMENTS); }
