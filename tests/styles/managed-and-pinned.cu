// The host reorders the atoms, through pinned and managed memory.
// verdict: accepted
#include "potential.h"

#include <algorithm>
#include <cstring>
#include <vector>

void coulomb(PARAMETERS) {
    sAtom *pinned, *managed;
    cudaMallocHost(&pinned, n * sizeof(sAtom));
    cudaMallocManaged(&managed, n * sizeof(sAtom));
    cudaMemcpy(pinned, atoms, n * sizeof(sAtom), cudaMemcpyDefault);
    std::vector<sAtom> sorted(pinned, pinned + n);
    std::sort(sorted.begin(), sorted.end(), [](sAtom a, sAtom b) { return a.x < b.x; });
    memcpy(managed, sorted.data(), n * sizeof(sAtom));
    plain<<<parts(cube(size), 128), 128>>>(managed, n, gs, size, grid);
    cudaDeviceSynchronize();
    cudaFree(managed);
    cudaFreeHost(pinned);
}
