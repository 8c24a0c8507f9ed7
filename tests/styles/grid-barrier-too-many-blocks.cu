// A cooperative launch of more blocks than the card holds at once.
// verdict: runtime_error
// says: failed_launch
#include "potential.h"

#include <cooperative_groups.h>

__global__ void kernel(PARAMETERS) {
    cooperative_groups::this_grid().sync();
    if (flat_index() < cube(size))
        grid[flat_index()] = potential(atoms, n, flat_index(), gs, size);
}

void coulomb(PARAMETERS) {
    void* arguments[] = {&atoms, &n, &gs, &size, &grid};
    cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(&kernel), 60000, 32, arguments);
}
