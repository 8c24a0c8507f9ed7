// Assigns to a __device__ variable on the host.
// verdict: wrong_answer
// emulator says: host_writes_symbol
#include "potential.h"

__device__ float spacing = 1;

__global__ void kernel(PARAMETERS) {
    if (flat_index() < cube(size))
        grid[flat_index()] = potential(atoms, n, flat_index(), spacing, size);
}

void coulomb(PARAMETERS) {
    spacing = gs;
    kernel<<<parts(cube(size), 128), 128>>>(ARGUMENTS);
}
