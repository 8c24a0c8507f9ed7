// A stream for each half of the map, timed with events.
// verdict: accepted
#include "potential.h"

#include <iostream>

__global__ void kernel(PARAMETERS, int half) {
    const int i = 2 * flat_index() + half;
    if (i < cube(size))
        grid[i] = potential(atoms, n, i, gs, size);
}

void coulomb(PARAMETERS) {
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaEventRecord(start);
    for (int half = 0; half < 2; ++half) {
        cudaStream_t stream;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        cudaStreamWaitEvent(stream, start);
        kernel<<<parts(cube(size), 256), 128, 0, stream>>>(ARGUMENTS, half);
        cudaEventRecord(end, stream);
        cudaEventSynchronize(end);
        cudaStreamDestroy(stream);
    }
    float milliseconds;
    if (cudaEventElapsedTime(&milliseconds, start, end) != cudaSuccess)
        exit(1);
    std::cout << "took " << milliseconds << " ms" << std::endl;
}
