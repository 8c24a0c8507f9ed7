// Loops until a vote at the barrier says that no atom is left.
// verdict: accepted
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    __shared__ sAtom tile[128];
    float sum = 0;
    for (int a = threadIdx.x; __syncthreads_or(a < n); a += 128) {
        if (a < n)
            tile[threadIdx.x] = atoms[a];
        const int count = __syncthreads_count(a < n);
        sum += potential(tile, count, flat_index(), gs, size);
    }
    if (__syncthreads_and(n > 0) && flat_index() < cube(size))
        grid[flat_index()] = sum;
}

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 128), 128>>>(ARGUMENTS); }
