// A kernel takes a size by reference, and so gets the address of a variable of the host.
// verdict: memory_error
// emulator names: parameter n is a reference
#include "potential.h"

__global__ void kernel(const sAtom* atoms, const int& n, float gs, int size, float* grid) {
    if (flat_index() < cube(size))
        grid[flat_index()] = potential(atoms, n, flat_index(), gs, size);
}

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 128), 128>>>(ARGUMENTS); }
