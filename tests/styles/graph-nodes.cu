// Builds a graph of one node, and gives it each call's arguments.
// verdict: accepted
#include "potential.h"

void coulomb(PARAMETERS) {
    static cudaGraphExec_t ready;
    static cudaGraphNode_t node;
    void* arguments[] = {&atoms, &n, &gs, &size, &grid};
    cudaKernelNodeParams launch = {};
    launch.func = (void*)plain;
    launch.gridDim = parts(cube(size), 128);
    launch.blockDim = 128;
    launch.kernelParams = arguments;
    if (!ready) {
        cudaGraph_t graph;
        cudaGraphCreate(&graph, 0);
        cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
        cudaGraphInstantiate(&ready, graph);
    }
    cudaGraphExecKernelNodeSetParams(ready, node, &launch);
    cudaGraphLaunch(ready, 0);
}
