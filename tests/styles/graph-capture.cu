// Captures a copy on a second stream, a fill and a kernel, and launches that graph twice.
// verdict: accepted
#include "potential.h"

__global__ void add_half(PARAMETERS) {
    if (const int i = flat_index(); i < cube(size))
        grid[i] += 0.5f * potential(atoms, n, i, gs, size);
}

void coulomb(PARAMETERS) {
    cudaStream_t first, second;
    cudaEvent_t fork, join;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    sAtom* copy;
    cudaMalloc(&copy, n * sizeof(sAtom));
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaEventCreate(&fork);
    cudaEventCreate(&join);

    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaMemsetAsync(copy, 0, n * sizeof(sAtom), first);
    cudaEventRecord(fork, first);
    cudaStreamWaitEvent(second, fork);
    cudaMemcpyAsync(copy, atoms, n * sizeof(sAtom), cudaMemcpyDeviceToDevice, second);
    cudaEventRecord(join, second);
    cudaStreamWaitEvent(first, join);
    add_half<<<parts(cube(size), 128), 128, 0, first>>>(copy, n, gs, size, grid);
    cudaStreamEndCapture(first, &graph);

    cudaGraphInstantiate(&ready, graph, 0);
    cudaGraphDestroy(graph);
    cudaGraphLaunch(ready, first);
    cudaGraphLaunch(ready, first);
    cudaStreamSynchronize(first);
    cudaGraphExecDestroy(ready);
    cudaEventDestroy(fork);
    cudaEventDestroy(join);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
    cudaFree(copy);
}
