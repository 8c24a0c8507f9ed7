// Computes into padded rows, and copies them into the map.
// verdict: accepted
#include "potential.h"

__global__ void kernel(PARAMETERS, size_t pitch) {
    const int i = flat_index();
    if (i < cube(size))
        ((float*)((char*)grid + i / size * pitch))[i % size] = potential(atoms, n, i, gs, size);
}

void coulomb(PARAMETERS) {
    float* rows;
    size_t pitch, width = size * sizeof(float);
    cudaMallocPitch(&rows, &pitch, width, size * size);
    kernel<<<parts(cube(size), 128), 128>>>(atoms, n, gs, size, rows, pitch);
    cudaMemcpy2D(grid, width, rows, pitch, width, size * size, cudaMemcpyDeviceToDevice);
    cudaFree(rows);
}
