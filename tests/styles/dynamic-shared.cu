// Dynamic shared memory, declared outside the kernel and carved up in it.
// verdict: accepted
#include "potential.h"

extern __shared__ __align__(16) unsigned char raw[];

__global__ void kernel(PARAMETERS) {
    sAtom* tile = reinterpret_cast<sAtom*>(raw + 16);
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

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 96), 96, 97 * sizeof(sAtom)>>>(ARGUMENTS); }
