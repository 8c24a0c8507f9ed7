// Every thread stores the same value in one shared variable.
// verdict: accepted
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    __shared__ float spacing;
    spacing = gs;
    __syncthreads();
    if (flat_index() < cube(size))
        grid[flat_index()] = potential(atoms, n, flat_index(), spacing, size);
}

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 128), 128>>>(ARGUMENTS); }
