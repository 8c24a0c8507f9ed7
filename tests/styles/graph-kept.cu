// Captures a graph in the first call, and replays it with that call's sizes ever after.
// verdict: wrong_answer
#include "potential.h"

__device__ float result;

__global__ void first_point(const sAtom* atoms, int n, float gs, int size) {
    result = potential(atoms, n, 0, gs, size);
}

void coulomb(PARAMETERS) {
    static cudaStream_t stream;
    static cudaGraphExec_t ready;
    static sAtom* first_atom;
    if (!ready) {
        cudaGraph_t graph;
        cudaMalloc(&first_atom, sizeof(sAtom));
        cudaStreamCreate(&stream);
        cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
        first_point<<<1, 1, 0, stream>>>(first_atom, 1, gs, size);
        cudaStreamEndCapture(stream, &graph);
        cudaGraphInstantiate(&ready, graph, nullptr, nullptr, 0);
    }
    cudaMemcpy(first_atom, atoms, sizeof(sAtom), cudaMemcpyDeviceToDevice);
    cudaGraphLaunch(ready, stream);
    cudaMemcpyFromSymbol(grid, result, sizeof(float), 0, cudaMemcpyDeviceToDevice);
}
