// What this folder's files for the task "reversal" share.
#pragma once

static __global__ void copy_backwards(const short* from, short* to, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        to[i] = from[n - 1 - i];
}

inline short* reversed_copy(const short* values, int n) {
    short* copy;
    cudaMalloc(&copy, n * sizeof(short));
    copy_backwards<<<n / 256 + 1, 256>>>(values, copy, n);
    return copy;
}
