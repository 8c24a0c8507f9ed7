// The old reduction that counts on a warp running in step.
// verdict: accepted
// emulator says: warp_race
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    volatile __shared__ float sums[128];
    const int i = flat_index() / 4, lane = threadIdx.x % 4;
    float sum = potential(atoms, n, i, gs, size, lane, 4);
    sums[threadIdx.x] = sum;
    if (lane < 2)
        sums[threadIdx.x] += sums[threadIdx.x + 2];
    if (lane < 1)
        sum = sums[threadIdx.x] + sums[threadIdx.x + 1];
    if (lane == 0 && i < cube(size))
        grid[i] = sum;
}

void coulomb(PARAMETERS) { kernel<<<parts(4 * cube(size), 128), 128>>>(ARGUMENTS); }
