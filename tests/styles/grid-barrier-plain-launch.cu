// A barrier for the whole grid, in a kernel that is launched the plain way.
// verdict: runtime_error
// emulator names: cudaLaunchCooperativeKernel
#include "potential.h"

#include <cooperative_groups.h>

__global__ void kernel(PARAMETERS) {
    cooperative_groups::this_grid().sync();
    if (flat_index() < cube(size))
        grid[flat_index()] = potential(atoms, n, flat_index(), gs, size);
}

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 32), 32>>>(ARGUMENTS); }
