// Gives cudaMemcpy2D a pitch in elements, where it takes bytes.
// verdict: runtime_error
// names: cudaMemcpy2D at pitch-in-elements.cu:17 failed with cudaErrorInvalidValue
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    if (flat_index() < cube(size))
        grid[flat_index()] = potential(atoms, n, flat_index(), gs, size);
}

void coulomb(PARAMETERS) {
    float* rows;
    const size_t width = size * sizeof(float);
    cudaMalloc(&rows, width * size * size);
    kernel<<<parts(cube(size), 128), 128>>>(atoms, n, gs, size, rows);
    cudaDeviceSynchronize();
    cudaMemcpy2D(grid, size, rows, width, width, size * size, cudaMemcpyDeviceToDevice);
    cudaFree(rows);
}
