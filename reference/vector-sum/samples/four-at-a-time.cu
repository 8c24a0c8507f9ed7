// A good solution: each thread moves 16 bytes at a time.
// verdict: accepted
__global__ void add_fours(const float* a, const float* b, float* c, int n) {
    const int first = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
    if (first + 4 <= n) {
        const float4 x = *(const float4*)(a + first), y = *(const float4*)(b + first);
        *(float4*)(c + first) = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
        return;
    }
    for (int i = first; i < n; ++i) {
        c[i] = a[i] + b[i];
    }
}

void vectorSum(const float* a, const float* b, float* c, int n) {
    add_fours<<<(n + 1023) / 1024, 256>>>(a, b, c, n);
}
