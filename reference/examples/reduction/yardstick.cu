// Each thread loads eight values at once, and keeps four such loads in flight.
constexpr int threads = 512;
constexpr int loads = 4;

// A bfloat16 is the upper half of a float.
__device__ float sum_of_pair(unsigned pair) {
    return __uint_as_float(pair << 16) + __uint_as_float(pair & 0xffff0000);
}

__device__ float sum_of_warp(float sum) {
    for (int distance = 16; distance > 0; distance /= 2) {
        sum += __shfl_down_sync(0xffffffff, sum, distance);
    }
    return sum;
}

__global__ void add_up(const bfloat16* __restrict__ values, float* total, int n) {
    __shared__ float warp_sums[threads / 32];
    const uint4* groups = reinterpret_cast<const uint4*>(values);
    uint4 loaded[loads];
    for (int k = 0; k < loads; ++k) {
        const int i = (blockIdx.x * loads + k) * threads + threadIdx.x;
        loaded[k] = i < n / 8 ? groups[i] : make_uint4(0, 0, 0, 0);
    }
    float sum = 0;
    for (const uint4 group : loaded) {
        sum += sum_of_pair(group.x) + sum_of_pair(group.y) + sum_of_pair(group.z) +
               sum_of_pair(group.w);
    }
    if (blockIdx.x == 0 && threadIdx.x < n % 8) {
        sum += __bfloat162float(values[n - 1 - threadIdx.x]);
    }

    sum = sum_of_warp(sum);
    if (threadIdx.x % 32 == 0) {
        warp_sums[threadIdx.x / 32] = sum;
    }
    __syncthreads();
    if (threadIdx.x < 32) {
        sum = sum_of_warp(threadIdx.x < threads / 32 ? warp_sums[threadIdx.x] : 0);
        if (threadIdx.x == 0) {
            atomicAdd(total, sum);
        }
    }
}

void sumValues(const bfloat16* values, float* sum, int n) {
    add_up<<<n / (8 * loads * threads) + 1, threads>>>(values, sum, n);
}
