// Reads the grid's zero with a load in inline PTX.
// verdict: accepted
// emulated: needs_gpu
// emulator names: inline PTX
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    if (const int i = flat_index(); i < cube(size)) {
        float zero;
        asm("ld.global.f32 %0, [%1];" : "=f"(zero) : "l"(grid + i));
        grid[i] = zero + potential(atoms, n, i, gs, size);
    }
}

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 128), 128>>>(ARGUMENTS); }
