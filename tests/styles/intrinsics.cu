// Vector types and mathematical intrinsics, on blocks of three dimensions.
// verdict: accepted
#include "potential.h"

#include <math_constants.h>

__device__ float3 operator-(float3 a, float3 b) {
    return make_float3(a.x - b.x, a.y - b.y, a.z - b.z);
}

__global__ void kernel(PARAMETERS) {
    const int3 p = make_int3(__mul24(blockIdx.x, 8) + threadIdx.x, blockIdx.y * 4 + threadIdx.y,
                             blockIdx.z * 2 + threadIdx.z);
    if (max(p.x, max(p.y, p.z)) >= size)
        return;
    float2 sums = {0, 0};
    for (int a = 0; a < n; ++a) {
        const float3 d = make_float3(__int2float_rn(p.x) * gs, p.y * gs, p.z * gs) -
                         make_float3(atoms[a].x, atoms[a].y, atoms[a].z);
        sums.x = __fmaf_rn(atoms[a].w, __frsqrt_rn(d.x * d.x + d.y * d.y + d.z * d.z), sums.x);
        sums.y += __fdividef(atoms[a].w, norm3df(d.x, d.y, d.z));
    }
    __stcs(&grid[(p.z * size + p.y) * size + p.x], fminf(0.5f * (sums.x + sums.y), CUDART_INF_F));
}

void coulomb(PARAMETERS) {
    const dim3 blockDim(8, 4, 2), gridDim(parts(size, 8), parts(size, 4), parts(size, 2));
    kernel<<<gridDim, blockDim>>>(ARGUMENTS);
}
