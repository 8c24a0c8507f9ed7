// Lanes exchange sums through shared memory, with __syncwarp between.
// verdict: accepted
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    __shared__ float sums[128];
    const int i = flat_index() / 2, lane = threadIdx.x % 2;
    float sum = potential(atoms, n, i, gs, size, lane, 2);
    sums[threadIdx.x] = sum;
    __syncwarp();
    sum += sums[threadIdx.x ^ 1];
    if (lane == 0 && i < cube(size))
        grid[i] = sum;
}

void coulomb(PARAMETERS) { kernel<<<parts(2 * cube(size), 128), 128>>>(ARGUMENTS); }
