// Copies a whole chunk to constant memory, however few atoms are left.
// verdict: accepted
// emulator says: copy_overrun
#include "potential.h"

__constant__ sAtom chunk[1024];

__global__ void kernel(int n, float gs, int size, float* grid) {
    if (flat_index() < cube(size))
        grid[flat_index()] += potential(chunk, n, flat_index(), gs, size);
}

void coulomb(PARAMETERS) {
    for (int first = 0; first < n; first += 1024) {
        cudaMemcpyToSymbol(chunk, atoms + first, sizeof chunk, 0, cudaMemcpyDeviceToDevice);
        kernel<<<parts(cube(size), 128), 128>>>(min(1024, n - first), gs, size, grid);
    }
}
