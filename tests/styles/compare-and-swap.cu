// An atomic addition built from atomicCAS.
// verdict: accepted
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    const int i = flat_index() / 2, lane = threadIdx.x % 2;
    float sum = potential(atoms, n, i, gs, size, lane, 2);
    if (i >= cube(size))
        return;
    int* bits = (int*)&grid[i];
    for (int seen = 0, was = 1; seen != was;) {
        was = seen;
        seen = atomicCAS(bits, was, __float_as_int(__int_as_float(was) + sum));
    }
}

void coulomb(PARAMETERS) { kernel<<<parts(2 * cube(size), 128), 128>>>(ARGUMENTS); }
