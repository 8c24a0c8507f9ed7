// Frees its copy of the atoms before the launch.
// verdict: memory_error
// emulator names: has been freed
#include "potential.h"

void coulomb(PARAMETERS) {
    sAtom* copy;
    cudaMalloc(&copy, n * sizeof(sAtom));
    cudaMemcpy(copy, atoms, n * sizeof(sAtom), cudaMemcpyDeviceToDevice);
    cudaFree(copy);
    plain<<<parts(cube(size), 128), 128>>>(copy, n, gs, size, grid);
}
