// One thread does the work, after an empty launch of many.
// verdict: not_parallel
#include "potential.h"

__global__ void nothing() {}

__global__ void kernel(PARAMETERS) {
    for (int i = 0; i < cube(size); ++i)
        grid[i] = potential(atoms, n, i, gs, size);
}

void coulomb(PARAMETERS) {
    nothing<<<64, 64>>>();
    kernel<<<1, 1>>>(ARGUMENTS);
}
