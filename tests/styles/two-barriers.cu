// Half of the block waits at one barrier, and half at another.
// verdict: accepted
// emulator says: divergent_barrier
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    __shared__ sAtom tile[128];
    float sum = 0;
    for (int base = 0; base < n; base += blockDim.x) {
        if (base + threadIdx.x < n)
            tile[threadIdx.x] = atoms[base + threadIdx.x];
        if (threadIdx.x < 64) {
            __syncthreads();
        } else {
            __syncthreads();
        }
        sum += potential(tile, min((int)blockDim.x, n - base), flat_index(), gs, size);
        __syncthreads();
    }
    if (flat_index() < cube(size))
        grid[flat_index()] = sum;
}

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 128), 128>>>(ARGUMENTS); }
