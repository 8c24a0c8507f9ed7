// A kernel takes a size by reference, which is right where that lies in managed memory.
// verdict: accepted
#include "potential.h"

__managed__ int count;

__global__ void kernel(const sAtom* atoms, const int& n, float gs, int size, float* grid) {
    if (flat_index() < cube(size))
        grid[flat_index()] = potential(atoms, n, flat_index(), gs, size);
}

void coulomb(PARAMETERS) {
    count = n;
    kernel<<<parts(cube(size), 128), 128>>>(atoms, count, gs, size, grid);
    cudaDeviceSynchronize();
}
