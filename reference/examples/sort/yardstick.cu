// A radix sort of four passes, each on eight bits. A pass counts each tile's digits, scans those
// counts, and moves the keys. A tile is first ordered in shared memory, so its stores are
// coalesced.
constexpr int digits = 256;
constexpr int threads = digits;
constexpr int warps = threads / 32;
constexpr int rounds = 16;
constexpr int tile_size = threads * rounds;

static unsigned* spare = nullptr;
// For each digit, a count for each tile. The digits' totals follow.
static int* counts = nullptr;

static int tiles_for(int n) { return (n + tile_size - 1) / tile_size; }

// All threads of a block call this. Each gets the sum of the values before its own.
__device__ int scan_block(int value, int& total) {
    __shared__ int warp_sums[warps];
    int sum = value;
    for (int distance = 1; distance < 32; distance *= 2) {
        const int other = __shfl_up_sync(0xffffffff, sum, distance);
        sum += threadIdx.x % 32 >= distance ? other : 0;
    }
    __syncthreads();
    if (threadIdx.x % 32 == 31) {
        warp_sums[threadIdx.x / 32] = sum;
    }
    __syncthreads();
    total = 0;
    for (int warp = 0; warp < warps; ++warp) {
        sum += warp < threadIdx.x / 32 ? warp_sums[warp] : 0;
        total += warp_sums[warp];
    }
    return sum - value;
}

__global__ void count_digits(const unsigned* __restrict__ keys, int n, int shift, int* counts) {
    __shared__ int own[digits];
    own[threadIdx.x] = 0;
    __syncthreads();
#pragma unroll
    for (int k = 0; k < rounds; ++k) {
        if (const int i = blockIdx.x * tile_size + k * threads + threadIdx.x; i < n) {
            atomicAdd(&own[(keys[i] >> shift) % digits], 1);
        }
    }
    __syncthreads();
    counts[threadIdx.x * gridDim.x + blockIdx.x] = own[threadIdx.x];
}

// Each warp scans the counts of one digit.
__global__ void scan_counts(int* counts, int tiles) {
    const int digit = blockIdx.x * warps + threadIdx.x / 32;
    const int lane = threadIdx.x % 32;
    int* const row = counts + digit * tiles;
    const int share = (tiles + 31) / 32;
    const int end = min((lane + 1) * share, tiles);
    int own = 0;
    for (int tile = lane * share; tile < end; ++tile) {
        own += row[tile];
    }
    int sum = own;
    for (int distance = 1; distance < 32; distance *= 2) {
        const int other = __shfl_up_sync(0xffffffff, sum, distance);
        sum += lane >= distance ? other : 0;
    }
    for (int tile = lane * share, before = sum - own; tile < end; ++tile) {
        const int count = row[tile];
        row[tile] = before;
        before += count;
    }
    if (lane == 31) {
        counts[digits * tiles + digit] = sum;
    }
}

__global__ void move_keys(const unsigned* __restrict__ from, unsigned* __restrict__ to, int n,
                          int shift, const int* counts) {
    __shared__ unsigned ordered[tile_size], lanes_with[warps][digits];
    __shared__ int warp_counts[warps][digits], offsets[digits];
    const int warp = threadIdx.x / 32;
    const int lane = threadIdx.x % 32;
    const int size = min(tile_size, n - static_cast<int>(blockIdx.x) * tile_size);
    for (int other = 0; other < warps; ++other) {
        warp_counts[other][threadIdx.x] = lanes_with[other][threadIdx.x] = 0;
    }
    // A warp has a run of the tile. Each key's rank counts the run's earlier keys with its digit.
    const int first = warp * rounds * 32 + lane;
    unsigned keys[rounds];
    int ranks[rounds];
    for (int k = 0; k < rounds; ++k) {
        keys[k] = first + 32 * k < size ? from[blockIdx.x * tile_size + first + 32 * k] : ~0U;
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < rounds; ++k) {
        if (warp * rounds * 32 + 32 * k < size) {
            const int digit = (keys[k] >> shift) % digits;
            atomicOr(&lanes_with[warp][digit], 1U << lane);
            __syncwarp();
            const unsigned peers = lanes_with[warp][digit];
            ranks[k] = warp_counts[warp][digit] + __popc(peers & ((1U << lane) - 1));
            __syncwarp();
            if (peers >> lane == 1) {
                warp_counts[warp][digit] = ranks[k] + 1;
                lanes_with[warp][digit] = 0;
            }
            __syncwarp();
        }
    }
    __syncthreads();

    // Each thread finds where its digit starts: in the tile for each warp, and in the output.
    int of_digit = 0;
    for (int other = 0; other < warps; ++other) {
        of_digit += warp_counts[other][threadIdx.x];
    }
    int total;
    int start = scan_block(of_digit, total);
    offsets[threadIdx.x] = scan_block(counts[digits * gridDim.x + threadIdx.x], total) +
                           counts[threadIdx.x * gridDim.x + blockIdx.x] - start;
    for (int other = 0; other < warps; ++other) {
        const int count = warp_counts[other][threadIdx.x];
        warp_counts[other][threadIdx.x] = start;
        start += count;
    }
    __syncthreads();

    for (int k = 0; k < rounds; ++k) {
        if (first + 32 * k < size) {
            ordered[warp_counts[warp][(keys[k] >> shift) % digits] + ranks[k]] = keys[k];
        }
    }
    __syncthreads();
    for (int i = threadIdx.x; i < size; i += threads) {
        to[offsets[(ordered[i] >> shift) % digits] + i] = ordered[i];
    }
}

void prepare(int n) {
    cudaFree(spare);
    cudaFree(counts);
    cudaMalloc(&spare, n * sizeof(unsigned));
    cudaMalloc(&counts, digits * (tiles_for(n) + 1) * sizeof(int));
}

void sortKeys(unsigned* keys, int n) {
    const int tiles = tiles_for(n);
    for (int shift = 0; shift < 32; shift += 8) {
        unsigned* const from = shift % 16 == 0 ? keys : spare;
        count_digits<<<tiles, threads>>>(from, n, shift, counts);
        scan_counts<<<digits / warps, threads>>>(counts, tiles);
        move_keys<<<tiles, threads>>>(from, from == keys ? spare : keys, n, shift, counts);
    }
}
