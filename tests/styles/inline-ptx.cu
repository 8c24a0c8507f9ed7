// Adds zero with inline PTX.
// verdict: accepted
// emulated: needs_gpu
// emulator names: inline PTX
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    const int i = flat_index() / 1, lane = threadIdx.x % 1;
    float sum = potential(atoms, n, i, gs, size, lane, 1);
    asm("add.f32 %0, %0, 0f00000000;" : "+f"(sum));
    if (lane == 0 && i < cube(size))
        grid[i] = sum;
}

void coulomb(PARAMETERS) { kernel<<<parts(1 * cube(size), 128), 128>>>(ARGUMENTS); }
