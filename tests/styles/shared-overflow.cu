// The block is larger than its tile.
// verdict: memory_error
// emulator names: thread (64,0,0) in block (0,0,0). The address is just past the end of tile
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    __shared__ sAtom tile[64];
    float sum = 0;
    for (int base = 0; base < n; base += blockDim.x) {
        if (base + threadIdx.x < n)
            tile[threadIdx.x] = atoms[base + threadIdx.x];
        __syncthreads();
        sum += potential(tile, min((int)blockDim.x, n - base), flat_index(), gs, size);
        __syncthreads();
    }
    if (flat_index() < cube(size))
        grid[flat_index()] = sum;
}

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 128), 128>>>(ARGUMENTS); }
