// Launches by cudaLaunchKernelEx.
// verdict: accepted
#include "potential.h"

void coulomb(PARAMETERS) {
    cudaLaunchAttribute attribute;
    attribute.id = cudaLaunchAttributePriority;
    attribute.val.priority = 0;
    cudaLaunchConfig_t config = {0};
    config.gridDim = parts(cube(size), 128);
    config.blockDim = 128;
    config.attrs = &attribute;
    config.numAttrs = 1;
    cudaLaunchKernelEx(&config, plain, ARGUMENTS);
}
