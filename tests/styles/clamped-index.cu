// Spare threads repeat the last point, adding to it in the same instant.
// verdict: accepted
// emulator says: global_warp_race
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    const int i = min(flat_index(), cube(size) - 1);
    grid[i] += potential(atoms, n, i, gs, size);
}

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 32), 32>>>(ARGUMENTS); }
