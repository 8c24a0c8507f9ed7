// __powf has no answer for a negative base.
// verdict: wrong_answer
// emulator says: not_finite
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    const int i = flat_index();
    for (int a = 0; a < n && i < cube(size); ++a)
        grid[i] += atoms[a].w * rsqrtf(__powf(i % size * gs - atoms[a].x, 2) +
                                       __powf(i / size % size * gs - atoms[a].y, 2) +
                                       __powf(i / size / size * gs - atoms[a].z, 2));
}

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 128), 128>>>(ARGUMENTS); }
