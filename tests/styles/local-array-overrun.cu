// Spreads the terms over eight sums, but has room for four.
// verdict: wrong_answer
// emulated: memory_error
// emulator names: past the end of the local array sums
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    float sums[4] = {};
    if (flat_index() >= cube(size))
        return;
    for (int a = 0; a < n; ++a)
        sums[a % 8] += term(atoms[a], flat_index(), gs, size);
    grid[flat_index()] = sums[0] + sums[1] + sums[2] + sums[3];
}

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 128), 128>>>(ARGUMENTS); }
