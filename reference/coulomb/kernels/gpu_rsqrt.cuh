#pragma once

// One instruction. rsqrtf adds three more to rescue subnormals, which no squared distance is.
__device__ __forceinline__ float bare_rsqrt(float x) {
    float root;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(x));
    return root;
}
