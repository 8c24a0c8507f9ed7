// It reads the values only once. Each tile publishes its own count at once, and its running total
// as soon as it knows that. To learn the total, it adds up its predecessors' counts backwards,
// until it meets one that has published a total. This is known as a decoupled look-back.
constexpr int threads = 512;
constexpr int warps = threads / 32;
constexpr int rounds = 16;
constexpr int tile_size = threads * rounds;

// A tile's status is zero at first. Later it is a number, together with one of these flags.
constexpr unsigned is_count = 1U << 30;
constexpr unsigned is_total = 1U << 31;

// The first word numbers the tiles, and each further one is a tile's status.
static unsigned* workspace = nullptr;

static int tiles_for(int n) { return (n + tile_size - 1) / tile_size; }

__device__ int add_lanes(int value) {
    for (int distance = 16; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(0xffffffff, value, distance);
    }
    return value;
}

// One warp calls this. It returns how many values the earlier tiles keep.
__device__ int look_back(unsigned* statuses, int tile, int own_count) {
    const int lane = threadIdx.x;
    if (lane == 0) {
        atomicExch(&statuses[tile], is_count | own_count);
    }
    int before = 0;
    for (int other = tile - 1 - lane, totals = 0; totals == 0; other -= 32) {
        unsigned status = other < 0 ? is_total : 0;
        while (status == 0) {
            status = *static_cast<volatile unsigned*>(&statuses[other]);
        }
        totals = __ballot_sync(0xffffffff, status & is_total);
        before += add_lanes(totals == 0 || lane < __ffs(totals) ? status % is_count : 0);
    }
    if (lane == 0) {
        atomicExch(&statuses[tile], is_total | (before + own_count));
    }
    return before;
}

__global__ void compact(const int* __restrict__ values, int* __restrict__ kept, int* count, int n,
                        unsigned* workspace) {
    __shared__ int tile, tile_start, warp_counts[warps];
    // Tiles are numbered in the order in which their blocks start, so none waits for an unstarted
    // one.
    if (threadIdx.x == 0) {
        tile = atomicAdd(&workspace[0], 1);
    }
    __syncthreads();

    const int lane = threadIdx.x % 32;
    const int warp = threadIdx.x / 32;
    int own[rounds];
    int own_count = 0;
    for (int k = 0; k < rounds; ++k) {
        const int i = tile * tile_size + (warp * rounds + k) * 32 + lane;
        own[k] = i < n ? values[i] : 0;
        own_count += own[k] > 0;
    }
    own_count = add_lanes(own_count);
    if (lane == 0) {
        warp_counts[warp] = own_count;
    }
    __syncthreads();

    const int of_warp = lane < warps ? warp_counts[lane] : 0;
    int place = add_lanes(lane < warp ? of_warp : 0);
    if (warp == 0) {
        const int of_tile = add_lanes(of_warp);
        const int before = look_back(workspace + 1, tile, of_tile);
        if (lane == 0) {
            tile_start = before;
            if (tile == gridDim.x - 1) {
                *count = before + of_tile;
            }
        }
    }
    __syncthreads();

    place += tile_start;
    for (int k = 0; k < rounds; ++k) {
        const unsigned keepers = __ballot_sync(0xffffffff, own[k] > 0);
        if (own[k] > 0) {
            kept[place + __popc(keepers & ((1U << lane) - 1))] = own[k];
        }
        place += __popc(keepers);
    }
}

void prepare(int n) {
    cudaFree(workspace);
    cudaMalloc(&workspace, (1 + tiles_for(n)) * sizeof(unsigned));
}

void keepPositive(const int* values, int* kept, int* count, int n) {
    cudaMemsetAsync(workspace, 0, (1 + tiles_for(n)) * sizeof(unsigned));
    compact<<<tiles_for(n), threads>>>(values, kept, count, n, workspace);
}
