// Adds to a buffer that it never cleared.
// verdict: wrong_answer
// causes: unwritten_memory
// emulator says: unwritten_global
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    const int i = flat_index() / 1, lane = threadIdx.x % 1;
    float sum = potential(atoms, n, i, gs, size, lane, 1);
    if (i < cube(size))
        grid[i] += sum;
}

void coulomb(PARAMETERS) {
    float* sums;
    cudaMalloc(&sums, cube(size) * sizeof(float));
    kernel<<<parts(cube(size), 128), 128>>>(atoms, n, gs, size, sums);
    cudaMemcpy(grid, sums, cube(size) * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFree(sums);
}
