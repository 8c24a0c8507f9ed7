// Misuses the runtime, and prints the codes that it gets.
// verdict: accepted
// emulator says: failed_launch
#include "potential.h"

__constant__ float table[4];
__global__ void __launch_bounds__(64) bounded() {}

#define SHOW(...) (__VA_ARGS__, printf("%d:%d ", __LINE__, (int)cudaGetLastError()))

void show_errors() {
    float host[8] = {}, *device, *other;
    void* huge;
    cudaEvent_t event;
    cudaMalloc(&device, 16), cudaMalloc(&other, 16), cudaEventCreate(&event);
    SHOW(cudaMemcpy(device, host, 32, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, other, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, other, 16, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, host, 16, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(host, device, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, host, 16, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(host, device, 16, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(host, host + 4, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, host + 4, 16, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, other, 16, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy2D(device, 2, other, 4, 4, 1, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy2D(device, 2, other, 4, 4, 2, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpyToSymbol(table, host, 32));
    SHOW(cudaMemcpyToSymbol(table, device, 16));
    SHOW(cudaMemcpyToSymbol(table, host, 16, 0, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpyToSymbol(table, host, 16, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyToSymbol("table", host, 16));
    SHOW(cudaMemcpyToSymbol(device, host, 16));
    SHOW(cudaMemset(host, 0, 16));
    SHOW(cudaMemset(device, 0, 32));
    SHOW(cudaFree(host));
    SHOW(cudaFree(other), cudaFree(other));
    SHOW(cudaMalloc(&huge, 1ULL << 50));
    SHOW(cudaSetDevice(99));
    SHOW(cudaEventElapsedTime(host, event, event));
    SHOW(cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    SHOW(bounded<<<0, 32>>>());
    SHOW(bounded<<<1, 65>>>());
    SHOW(bounded<<<dim3(1, 65536), 1>>>());
    SHOW(bounded<<<1, 32, 50000>>>());
    SHOW(bounded<<<1, 64, 49152>>>());
    puts("");
}

void coulomb(PARAMETERS) {
    if (n == 3 && size == 17)
        show_errors();
    plain<<<parts(cube(size), 128), 128>>>(ARGUMENTS);
}
