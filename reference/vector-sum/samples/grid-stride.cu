// Its size has another type than the signature's, which is allowed.
// verdict: accepted
__global__ void add(const float* a, const float* b, float* c, size_t n) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        c[i] = a[i] + b[i];
    }
}

void vectorSum(const float* a, const float* b, float* c, size_t n) {
    const int blocks = n < 100000 ? 16 : 1024;
    add<<<blocks, 256>>>(a, b, c, n);
}
