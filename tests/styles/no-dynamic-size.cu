// The launch asks for no dynamic shared memory.
// verdict: memory_error
// emulator names: past the end of the dynamic shared memory (0 bytes)
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    extern __shared__ sAtom tile[];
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
