// Stores two points at once, also where a row starts at an odd index.
// verdict: memory_error
// emulator names: misaligned-vectors.cu:9: misaligned access by thread (0,0,0) in block (1,0,0)
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    const int x = 2 * threadIdx.x, i = blockIdx.x * size + x;
    if (x + 1 < size)
        *(float2*)&grid[i] =
            make_float2(potential(atoms, n, i, gs, size), potential(atoms, n, i + 1, gs, size));
    else if (x < size)
        grid[i] = potential(atoms, n, i, gs, size);
}

void coulomb(PARAMETERS) { kernel<<<size * size, parts(size, 2)>>>(ARGUMENTS); }
