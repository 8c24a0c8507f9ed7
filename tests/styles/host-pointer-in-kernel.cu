// Gives the kernel a copy of the atoms that lies on the host.
// verdict: memory_error
// emulator names: a pointer to the host's memory
#include "potential.h"

void coulomb(PARAMETERS) {
    sAtom* copy = new sAtom[n];
    cudaMemcpy(copy, atoms, n * sizeof(sAtom), cudaMemcpyDeviceToHost);
    plain<<<parts(cube(size), 128), 128>>>(copy, n, gs, size, grid);
    cudaDeviceSynchronize();
    delete[] copy;
}
