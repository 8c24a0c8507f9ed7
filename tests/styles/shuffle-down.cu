// Four lanes a point, summed by shuffles of that width.
// verdict: accepted
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    const int i = flat_index() / 4, lane = threadIdx.x % 4;
    float sum = potential(atoms, n, i, gs, size, lane, 4);
    for (int step = 2; step > 0; step /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, step, 4);
    if (lane == 0 && i < cube(size))
        grid[i] = sum;
}

void coulomb(PARAMETERS) { kernel<<<parts(4 * cube(size), 128), 128>>>(ARGUMENTS); }
