// Two blocks share a point, and a fence lets the later one finish it.
// verdict: accepted
#include "potential.h"

__global__ void kernel(PARAMETERS, float* halves, unsigned* arrivals) {
    const int i = flat_index();
    if (i >= cube(size))
        return;
    halves[2 * i + blockIdx.y] = potential(atoms, n, i, gs, size, blockIdx.y, 2);
    __threadfence();
    if (atomicInc(&arrivals[i], 9) == 1)
        grid[i] = __ldcg(&halves[2 * i]) + __ldcg(&halves[2 * i + 1]);
}

void coulomb(PARAMETERS) {
    float* halves;
    unsigned* arrivals;
    cudaMallocAsync(&halves, 2 * cube(size) * sizeof(float), 0);
    cudaMallocAsync(&arrivals, cube(size) * sizeof(unsigned), 0);
    cudaMemsetAsync(arrivals, 0, cube(size) * sizeof(unsigned));
    kernel<<<dim3(parts(cube(size), 64), 2), 64>>>(ARGUMENTS, halves, arrivals);
    cudaFreeAsync(halves, 0);
    cudaFreeAsync(arrivals, 0);
}
