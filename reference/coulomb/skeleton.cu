// Check this file with: espgrade check kernel.cu
#include "coulomb.h"

__global__ void potential(const sAtom* atoms, int nAtoms, float gs, int gSize, float* grid) {
    // Your kernel.
}

// atoms and grid are device pointers: host code cannot read or write through them.
void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    const dim3 blocks(1);
    const dim3 threads(1);
    potential<<<blocks, threads>>>(atoms, nAtoms, gs, gSize, grid);
}
