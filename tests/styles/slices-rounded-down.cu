// The blocks along z are rounded down.
// verdict: wrong_answer
// says: grid_rounded_down
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    const int i = (blockIdx.z * 4 + threadIdx.z) * size * size + flat_index();
    if (flat_index() < size * size)
        grid[i] = potential(atoms, n, i, gs, size);
}

void coulomb(PARAMETERS) {
    kernel<<<dim3(parts(size * size, 32), 1, size / 4), dim3(32, 1, 4)>>>(ARGUMENTS);
}
