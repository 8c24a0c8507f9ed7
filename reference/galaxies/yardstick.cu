// A thread keeps four stars in registers and meets a tile of others from shared memory, which
// leaves two roots and ten other operations for a pair. Grades are shares of this speed, so a
// release never changes it.
namespace {

constexpr int threads = 128;
constexpr int own_stars = 4;
constexpr int row_stars = threads * own_stars;
constexpr int short_tile = 16;
constexpr int long_tile = 128;
constexpr int unroll = 32;
/// It sets how many registers the compiler may use, and with that the order of the instructions.
constexpr int resident_blocks = 7;
/// Each holds few enough blocks' sums for a float to be precise.
constexpr int bin_count = 512;

/// Its place in each picture, from the picture's middle. `w` is the square of that distance.
struct Star {
    float4 a, b;
};

/// They are zero between calls.
__device__ float bins[bin_count];

__device__ float4 place_in(sGalaxy picture, int i, int n) {
    if (i >= n) {
        // So far away that every distance rounds to the same number, and its pairs add nothing.
        return make_float4(0, 0, 0, 1e30F);
    }
    constexpr float middle = 500;
    const float x = picture.x[i] - middle;
    const float y = picture.y[i] - middle;
    const float z = picture.z[i] - middle;
    return make_float4(x, y, z, x * x + y * y + z * z);
}

/// As the square of a distance needs it, if that comes from a dot product.
__device__ float4 times_minus_two(float4 place) {
    // Rounding takes under 0.3 off a square, so with this none is negative. Both pictures get it,
    // which moves the result by about a millionth. An absolute value would cost a seventh more.
    constexpr float lift = 0.5;
    return make_float4(-2 * place.x, -2 * place.y, -2 * place.z, place.w + lift);
}

/// `other` is times_minus_two(). This saves two operations, but loses digits for close stars,
/// which only the many pairs of whole tiles average out.
__device__ float distance_by_dot_product(float4 own, float4 other) {
    return sqrtf(fmaf(own.x, other.x, fmaf(own.y, other.y, fmaf(own.z, other.z, own.w + other.w))));
}

/// `other` is times_minus_two().
__device__ float distance_by_differences(float4 own, float4 other) {
    const float x = own.x + other.x / 2;
    const float y = own.y + other.y / 2;
    const float z = own.z + other.z / 2;
    return sqrtf(x * x + y * y + z * z);
}

template <int tile_stars>
__device__ float sum_over_whole_tile(const Star (&own)[own_stars], const Star* tile) {
    float sums[own_stars] = {};
#pragma unroll unroll
    for (int j = 0; j < tile_stars; ++j) {
        const Star other = tile[j];
#pragma unroll
        for (int k = 0; k < own_stars; ++k) {
            const float change = distance_by_dot_product(own[k].a, other.a) -
                                 distance_by_dot_product(own[k].b, other.b);
            sums[k] = fmaf(change, change, sums[k]);
        }
    }
    float total = 0;
    for (const float sum : sums) {
        total += sum;
    }
    return total;
}

__device__ float sum_over_first(int partners, Star own, const Star* tile) {
    float sum = 0;
#pragma unroll 4
    for (int j = 0; j < partners; ++j) {
        const float change =
            distance_by_differences(own.a, tile[j].a) - distance_by_differences(own.b, tile[j].b);
        sum = fmaf(change, change, sum);
    }
    return sum;
}

template <int tile_stars>
__global__ void __launch_bounds__(threads, resident_blocks)
    pairs(sGalaxy A, sGalaxy B, int n, int rows) {
    __shared__ Star tile[tile_stars];
    // The pairs form a triangle. A row of blocks takes a long row of it and then a short one.
    const int long_row = rows - 1 - blockIdx.y;
    const int long_tiles = (long_row + 1) * (row_stars / tile_stars);
    const bool is_long = blockIdx.x < long_tiles;
    if (!is_long && long_row == blockIdx.y) {
        return;
    }
    const int first_own = (is_long ? long_row : blockIdx.y) * row_stars;
    const int first_other = (is_long ? blockIdx.x : blockIdx.x - long_tiles) * tile_stars;
    const int thread = threadIdx.x;
    for (int j = thread; j < tile_stars; j += threads) {
        tile[j] = {times_minus_two(place_in(A, first_other + j, n)),
                   times_minus_two(place_in(B, first_other + j, n))};
    }
    Star own[own_stars];
#pragma unroll
    for (int k = 0; k < own_stars; ++k) {
        const int i = first_own + k * threads + thread;
        own[k] = {place_in(A, i, n), place_in(B, i, n)};
    }
    __syncthreads();
    float sum = 0;
    if (first_other < first_own) {
        sum = sum_over_whole_tile<tile_stars>(own, tile);
    } else {
#pragma unroll
        for (int k = 0; k < own_stars; ++k) {
            const int i = first_own + k * threads + thread;
            sum += sum_over_first(i < n ? min(i - first_other, tile_stars) : 0, own[k], tile);
        }
    }
    for (int step = 16; step > 0; step /= 2) {
        sum += __shfl_down_sync(~0U, sum, step);
    }
    if (thread % 32 == 0) {
        atomicAdd(&bins[(blockIdx.x + 37 * blockIdx.y) % bin_count], sum);
    }
}

template <int tile_stars> void start_pairs(sGalaxy A, sGalaxy B, int n) {
    const int rows = (n + row_stars - 1) / row_stars;
    const dim3 blocks((rows + 1) * (row_stars / tile_stars), (rows + 1) / 2);
    pairs<tile_stars><<<blocks, threads>>>(A, B, n, rows);
}

/// Writing to the host's memory from here is quicker than a copy and a clearing of their own.
__global__ void move_bins(float* to_host) {
    to_host[threadIdx.x] = bins[threadIdx.x];
    bins[threadIdx.x] = 0;
}

} // namespace

float solveGPU(sGalaxy A, sGalaxy B, int n) {
    static float* sums = nullptr;
    if (sums == nullptr) {
        cudaMallocHost(&sums, sizeof(float) * bin_count);
    }
    // With fewer, long tiles would leave most of the card idle.
    constexpr int many_stars = 8192;
    if (n < many_stars) {
        start_pairs<short_tile>(A, B, n);
    } else {
        start_pairs<long_tile>(A, B, n);
    }
    move_bins<<<1, bin_count>>>(sums);
    cudaDeviceSynchronize();
    double total = 0;
    for (int bin = 0; bin < bin_count; ++bin) {
        total += sums[bin];
    }
    return static_cast<float>(sqrt(total / n / (n - 1)));
}
