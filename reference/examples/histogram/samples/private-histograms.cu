// verdict: accepted
__global__ void count(const unsigned char* bytes, unsigned* counts, int n) {
    __shared__ unsigned own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) {
        atomicAdd(&own[bytes[i]], 1);
    }
    __syncthreads();
    atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

void countBytes(const unsigned char* bytes, unsigned* counts, int n) {
    count<<<n / 32768 + 1, 256>>>(bytes, counts, n);
}
