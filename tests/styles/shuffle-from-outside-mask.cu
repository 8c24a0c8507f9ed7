// Half a warp shuffles down, so some lanes read from the other half. They ignore that value.
// verdict: accepted
// emulator says: source_outside_mask
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    const int lane = threadIdx.x % 32;
    if (lane < 16) {
        const float theirs = __shfl_down_sync(0xffff, gs, 8);
        gs = lane < 8 ? theirs : gs;
    }
    if (flat_index() < cube(size))
        grid[flat_index()] = potential(atoms, n, flat_index(), gs, size);
}

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 128), 128>>>(ARGUMENTS); }
