// A thread for each atom, which adds it to every point. Few atoms make a single block.
// verdict: accepted
#include "potential.h"

__global__ void scatter(PARAMETERS) {
    for (int i = 0; i < cube(size) && flat_index() < n; ++i)
        atomicAdd(&grid[i], term(atoms[flat_index()], i, gs, size));
}

void coulomb(PARAMETERS) { scatter<<<parts(n, 256), 256>>>(ARGUMENTS); }
