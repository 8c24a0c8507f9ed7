// verdict: accepted
__global__ void add_up(const bfloat16* values, float* sum, int n) {
    __shared__ float sums[256];
    float own = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) {
        own += __bfloat162float(values[i]);
    }
    sums[threadIdx.x] = own;
    for (int half = 128; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) {
            sums[threadIdx.x] += sums[threadIdx.x + half];
        }
    }
    if (threadIdx.x == 0) {
        atomicAdd(sum, sums[0]);
    }
}

void sumValues(const bfloat16* values, float* sum, int n) {
    add_up<<<n / 16384 + 1, 256>>>(values, sum, n);
}
