// Scales by a one that it gets from half precision, where it is exact only if each step is rounded.
// verdict: accepted
#include "potential.h"

#include <cuda_fp16.h>

__global__ void kernel(PARAMETERS, __half large) {
    // At 2048, a half counts in twos, and a tie goes to the even one.
    __half one = large + __float2half(1.0f) - large + __int2half_rn(1);
    __half2 pair = __hfma2(__half2half2(one), __floats2half2_rn(3, 15), __float2half2_rn(1));
    pair = __shfl_xor_sync(0xffffffff, pair * pair, 1);
    one *= __hdiv(__high2half(pair), __hmul(pair.x, pair.x));
    if (const int i = flat_index(); i < cube(size) && one > __float2half(0.0f))
        grid[i] = __half2float(one) * potential(atoms, n, i, gs, size);
}

void coulomb(PARAMETERS) {
    kernel<<<parts(cube(size), 128), 128>>>(ARGUMENTS, __float2half(2048.0f));
}
