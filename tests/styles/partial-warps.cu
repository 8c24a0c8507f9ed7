// Lanes leave early, and the rest count each other in three ways.
// verdict: accepted
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    const unsigned mask = __ballot_sync(~0u, flat_index() < cube(size));
    if (flat_index() >= cube(size))
        return;
    const int lanes = min(32, cube(size) - flat_index() / 32 * 32);
    const bool agrees = __reduce_add_sync(mask, 1) == lanes &&
                        __popc(__match_any_sync(mask, n)) == lanes && (__activemask() & ~mask) == 0;
    if (__all_sync(mask, agrees))
        grid[flat_index()] = potential(atoms, n, flat_index(), gs, size);
}

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 128), 128>>>(ARGUMENTS); }
