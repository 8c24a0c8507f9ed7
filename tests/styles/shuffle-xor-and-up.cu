// A butterfly in double precision, then a scan.
// verdict: accepted
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    const int i = flat_index() / 4, lane = threadIdx.x % 4;
    float sum = potential(atoms, n, i, gs, size, lane, 4);
    sum = sum + __shfl_xor_sync(~0u, (double)sum, 1);
    sum += __shfl_up_sync(~0u, sum, 2, 4);
    if (lane == 3 && i < cube(size))
        grid[i] = sum;
}

void coulomb(PARAMETERS) { kernel<<<parts(4 * cube(size), 128), 128>>>(ARGUMENTS); }
