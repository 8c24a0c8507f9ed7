// All atoms go to constant memory, whether they fit or not.
// verdict: runtime_error
#include "potential.h"

__constant__ sAtom room[4096];

__global__ void kernel(int n, float gs, int size, float* grid) {
    if (flat_index() < cube(size))
        grid[flat_index()] = potential(room, min(n, 4096), flat_index(), gs, size);
}

void coulomb(PARAMETERS) {
    cudaMemcpyToSymbol(room, atoms, n * sizeof(sAtom), 0, cudaMemcpyDeviceToDevice);
    kernel<<<parts(cube(size), 128), 128>>>(n, gs, size, grid);
}
