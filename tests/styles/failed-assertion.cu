// Asserts in the kernel that the size is even.
// verdict: runtime_error
#include "potential.h"

#include <assert.h>

__global__ void kernel(PARAMETERS) {
    const int i = flat_index() / 1, lane = threadIdx.x % 1;
    float sum = potential(atoms, n, i, gs, size, lane, 1);
    assert(size % 2 == 0);
    if (lane == 0 && i < cube(size))
        grid[i] = sum;
}

void coulomb(PARAMETERS) { kernel<<<parts(1 * cube(size), 128), 128>>>(ARGUMENTS); }
