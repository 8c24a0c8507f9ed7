// cudaLaunchKernel in place of the brackets.
// verdict: accepted
#include "potential.h"

void coulomb(PARAMETERS) {
    void* arguments[] = {&atoms, &n, &gs, &size, &grid};
    cudaLaunchKernel(plain, dim3(parts(cube(size), 96)), dim3(96), arguments);
}
