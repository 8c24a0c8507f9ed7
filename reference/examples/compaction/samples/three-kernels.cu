// verdict: accepted
constexpr int tile_size = 1024;
static int* tile_counts = nullptr;

// All threads of a block call this. Each gets the sum of the values before its own.
__device__ int scan_block(int value, int& total) {
    __shared__ int sums[2][tile_size];
    int side = 0;
    __syncthreads();
    sums[side][threadIdx.x] = value;
    for (int distance = 1; distance < tile_size; distance *= 2, side = 1 - side) {
        __syncthreads();
        sums[1 - side][threadIdx.x] =
            sums[side][threadIdx.x] +
            (threadIdx.x >= distance ? sums[side][threadIdx.x - distance] : 0);
    }
    __syncthreads();
    total = sums[side][tile_size - 1];
    return sums[side][threadIdx.x] - value;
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
