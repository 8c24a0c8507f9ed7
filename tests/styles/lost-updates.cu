// Several blocks add to each point without atomics.
// verdict: wrong_answer
// emulator says: global_race
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    if (flat_index() < cube(size))
        grid[flat_index()] += potential(atoms, n, flat_index(), gs, size, blockIdx.y, gridDim.y);
}

void coulomb(PARAMETERS) { kernel<<<dim3(parts(cube(size), 128), 4), 128>>>(ARGUMENTS); }
