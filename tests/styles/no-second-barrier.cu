// Refills the tile while other warps may still be reading it.
// verdict: data_race
// emulator names: the write at no-second-barrier.cu:11
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    __shared__ sAtom tile[128];
    float sum = 0;
    for (int base = 0; base < n; base += blockDim.x) {
        if (base + threadIdx.x < n)
            tile[threadIdx.x] = atoms[base + threadIdx.x];
        __syncthreads();
        sum += potential(tile, min((int)blockDim.x, n - base), flat_index(), gs, size);
    }
    if (flat_index() < cube(size))
        grid[flat_index()] = sum;
}

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 128), 128>>>(ARGUMENTS); }
