// Never sets its sum to zero.
// verdict: wrong_answer
// says: uninitialised
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    if (flat_index() >= cube(size))
        return;
    float sum;
    for (int a = 0; a < n; ++a)
        sum += term(atoms[a], flat_index(), gs, size);
    grid[flat_index()] = sum;
}

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 128), 128>>>(ARGUMENTS); }
