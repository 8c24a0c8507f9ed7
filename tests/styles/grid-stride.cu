// A grid sized for the device, whose threads change their parameters.
// verdict: accepted
#include "potential.h"

#include <cuda.h>
#include <device_launch_parameters.h>

extern "C" __global__ void __launch_bounds__(256, 2) kernel(PARAMETERS, int i) {
    for (i += flat_index(); i < cube(size); i += gridDim.x * blockDim.x)
        grid[i] = potential(atoms, n, i, gs, size);
}

void coulomb(PARAMETERS) {
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    int blocks = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 256, 0);
    cudaFuncSetCacheConfig(kernel, cudaFuncCachePreferL1);
    kernel<<<min(blocks, 2) * device.multiProcessorCount, 256>>>(ARGUMENTS, 0);
}
