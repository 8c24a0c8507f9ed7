// Gives cudaMemcpyToSymbol the address of its symbol, so that the count stays zero.
// verdict: runtime_error
// names: cudaMemcpyToSymbol at symbol-by-address.cu:15 failed with cudaErrorInvalidSymbol
#include "potential.h"

__constant__ int count;

__global__ void kernel(PARAMETERS) {
    if (flat_index() < cube(size))
        grid[flat_index()] = potential(atoms, count, flat_index(), gs, size);
}

void coulomb(PARAMETERS) {
    const int held = n;
    cudaMemcpyToSymbol(&count, &held, sizeof held);
    kernel<<<parts(cube(size), 128), 128>>>(ARGUMENTS);
}
