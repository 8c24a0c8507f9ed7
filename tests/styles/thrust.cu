// Keeps a copy of the atoms in a Thrust vector.
// verdict: accepted
// emulated: needs_gpu
// emulator names: Thrust
#include "potential.h"

#include <thrust/device_vector.h>

void coulomb(PARAMETERS) {
    const thrust::device_ptr<const sAtom> first(atoms);
    const thrust::device_vector<sAtom> copy(first, first + n);
    plain<<<parts(cube(size), 128), 128>>>(copy.data().get(), n, gs, size, grid);
    cudaDeviceSynchronize();
}
