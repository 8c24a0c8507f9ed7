// verdict: accepted
constexpr int tile_size = 1024;
static int* tile_counts = nullptr;

// Each lane gets the sum of the values up to its own.
__device__ int scan_warp(int sum) {
    for (int distance = 1; distance < 32; distance *= 2) {
        const int other = __shfl_up_sync(0xffffffff, sum, distance);
        sum += threadIdx.x % 32 >= distance ? other : 0;
    }
    return sum;
}

// All threads of a block call this. Each gets the sum of the values before its own.
__device__ int scan_block(int value, int& total) {
    __shared__ int warp_sums[32];
    const int lane = threadIdx.x % 32;
    const int sum = scan_warp(value);
    __syncthreads();
    if (lane == 31) {
        warp_sums[threadIdx.x / 32] = sum;
    }
    __syncthreads();
    const int of_warp = warp_sums[lane];
    const int up_to_warp = scan_warp(of_warp);
    total = __shfl_sync(0xffffffff, up_to_warp, 31);
    return __shfl_sync(0xffffffff, up_to_warp - of_warp, threadIdx.x / 32) + sum - value;
}

__global__ void count_tiles(const int* values, int* counts, int n) {
    const int i = blockIdx.x * tile_size + threadIdx.x;
    const int count = __syncthreads_count(i < n && values[i] > 0);
    if (threadIdx.x == 0) {
        counts[blockIdx.x] = count;
    }
}

__global__ void scan_counts(int* counts, int tiles, int* count) {
    int before = 0;
    for (int first = 0, total; first < tiles; first += tile_size, before += total) {
        const int i = first + threadIdx.x;
        const int place = scan_block(i < tiles ? counts[i] : 0, total);
        if (i < tiles) {
            counts[i] = before + place;
        }
    }
    if (threadIdx.x == 0) {
        *count = before;
    }
}

__global__ void store_tiles(const int* values, const int* starts, int* kept, int n) {
    const int i = blockIdx.x * tile_size + threadIdx.x;
    const int value = i < n ? values[i] : 0;
    int total;
    const int place = starts[blockIdx.x] + scan_block(value > 0, total);
    if (value > 0) {
        kept[place] = value;
    }
}

void prepare(int n) {
    cudaFree(tile_counts);
    cudaMalloc(&tile_counts, (n / tile_size + 1) * sizeof(int));
}

void keepPositive(const int* values, int* kept, int* count, int n) {
    const int tiles = (n + tile_size - 1) / tile_size;
    count_tiles<<<tiles, tile_size>>>(values, tile_counts, n);
    scan_counts<<<1, tile_size>>>(tile_counts, tiles, count);
    store_tiles<<<tiles, tile_size>>>(values, tile_counts, kept, n);
}
