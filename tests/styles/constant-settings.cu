// Constant variables, with initial values and by way of symbol copies.
// verdict: accepted
#include "potential.h"

struct Settings {
    float gs;
    int size;
};
__constant__ Settings settings;
__constant__ float weights[] = {0.25f, 0.75f}, one = 1;
__device__ const int threads = 128;
__device__ int calls;

__global__ void kernel(const sAtom* atoms, int n, float* grid) {
    if (flat_index() == 0)
        ++calls;
    if (flat_index() < cube(settings.size))
        grid[flat_index()] = one * (weights[0] + weights[1]) *
                             potential(atoms, n, flat_index(), settings.gs, settings.size);
}

void coulomb(PARAMETERS) {
    static int launches = 0;
    int counted = -1;
    cudaMemcpyFromSymbol(&counted, calls, sizeof counted);
    cudaMemcpyToSymbol(settings, &gs, sizeof gs);
    cudaMemcpyToSymbolAsync(settings, &size, sizeof size, sizeof gs);
    if (counted == launches++)
        kernel<<<parts(cube(size), threads), threads>>>(atoms, n, grid);
}
