// More dynamic shared memory than a kernel gets without asking.
// verdict: accepted
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    extern __shared__ sAtom room[];
    sAtom* tile = room + 3500;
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

void coulomb(PARAMETERS) {
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
    kernel<<<parts(cube(size), 64), 64, 60000>>>(ARGUMENTS);
}
