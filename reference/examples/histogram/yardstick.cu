// Each lane of a warp has a histogram of its own, which lies in one bank of shared memory. So no
// two lanes ever wait for each other, whatever the bytes are.
constexpr int threads = 1024;
constexpr int loads = 4;

__device__ void count_word(unsigned* own, unsigned word) {
    for (int shift = 0; shift < 32; shift += 8) {
        atomicAdd(&own[32 * (word >> shift & 255)], 1);
    }
}

__global__ void count(const unsigned char* __restrict__ bytes, unsigned* counts, int n) {
    __shared__ unsigned lanes[256 * 32];
    for (int i = threadIdx.x; i < 256 * 32; i += threads) {
        lanes[i] = 0;
    }
    __syncthreads();

    unsigned* own = lanes + threadIdx.x % 32;
    const uint4* groups = reinterpret_cast<const uint4*>(bytes);
    for (int first = blockIdx.x * loads * threads + threadIdx.x; first < n / 16;
         first += gridDim.x * loads * threads) {
        uint4 loaded[loads];
        for (int k = 0; k < loads; ++k) {
            loaded[k] = groups[min(first + k * threads, n / 16 - 1)];
        }
        for (int k = 0; k < loads; ++k) {
            if (first + k * threads < n / 16) {
                count_word(own, loaded[k].x);
                count_word(own, loaded[k].y);
                count_word(own, loaded[k].z);
                count_word(own, loaded[k].w);
            }
        }
    }
    if (blockIdx.x == 0 && threadIdx.x < n % 16) {
        atomicAdd(&own[32 * bytes[n - 1 - threadIdx.x]], 1);
    }
    __syncthreads();

    if (threadIdx.x < 256) {
        unsigned total = 0;
        for (int lane = 0; lane < 32; ++lane) {
            total += lanes[32 * threadIdx.x + (lane + threadIdx.x) % 32];
        }
        atomicAdd(&counts[threadIdx.x], total);
    }
}

void countBytes(const unsigned char* bytes, unsigned* counts, int n) {
    count<<<min(n / (16 * loads * threads) + 1, 256), threads>>>(bytes, counts, n);
}
