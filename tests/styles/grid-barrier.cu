// One cooperative kernel copies the atoms, waits for all blocks, and then computes. Registers and
// shared memory have to last through the wait.
// verdict: accepted
#include "potential.h"

#include <cooperative_groups.h>

template <int Threads> __global__ void kernel(PARAMETERS, sAtom* copy) {
    __shared__ int firsts[Threads];
    const cooperative_groups::grid_group all = cooperative_groups::this_grid();
    const int step = all.size();
    firsts[Threads - 1 - threadIdx.x] = all.thread_rank();
    for (int a = step - 1 - all.thread_rank(); a < n; a += step)
        copy[a] = atoms[a];
    all.sync();
    for (int i = firsts[threadIdx.x]; i < cube(size); i += step)
        grid[i] = -potential(copy, n, i, gs, size);
    all.sync();
    for (int i = step - 1 - all.thread_rank(); i < cube(size); i += step)
        grid[i] = -grid[i];
}

void coulomb(PARAMETERS) {
    int multiprocessors, blocks_each;
    sAtom* copy;
    cudaMalloc(&copy, n * sizeof(sAtom));
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, kernel<64>, 64, 0);
    void* arguments[] = {&atoms, &n, &gs, &size, &grid, &copy};
    cudaLaunchCooperativeKernel((void*)kernel<64>, multiprocessors * min(blocks_each, 2), 64,
                                arguments);
    cudaFree(copy);
}
