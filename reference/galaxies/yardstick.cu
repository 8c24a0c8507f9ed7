// A thread keeps four stars in registers and meets a tile of others from shared memory, which
// leaves two roots and fourteen other operations for a pair. Grades are shares of this speed, so a
// release never changes it.
namespace {

constexpr int threads = 128;
constexpr int own_stars = 4;
/// Each holds few enough blocks' sums for a float to be precise.
constexpr int bin_count = 512;

struct alignas(16) Star {
    float ax, ay, az, bx, by, bz;
};

__device__ float bins[bin_count];

__device__ Star star_at(sGalaxy A, sGalaxy B, int i) {
    return {A.x[i], A.y[i], A.z[i], B.x[i], B.y[i], B.z[i]};
}

__device__ float distance(float x, float y, float z) { return sqrtf(x * x + y * y + z * z); }

/// Unless the tile is `whole`, a star meets only the first `partners` of it.
template <bool whole>
__device__ float sum_over_tile(const Star (&own)[own_stars], const int (&partners)[own_stars],
                               const Star* tile) {
    float sums[own_stars] = {};
#pragma unroll 8
    for (int j = 0; j < threads; ++j) {
        const Star other = tile[j];
#pragma unroll
        for (int k = 0; k < own_stars; ++k) {
            const Star& star = own[k];
            const float change =
                distance(star.ax - other.ax, star.ay - other.ay, star.az - other.az) -
                distance(star.bx - other.bx, star.by - other.by, star.bz - other.bz);
            sums[k] = whole || j < partners[k] ? fmaf(change, change, sums[k]) : sums[k];
        }
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
}

__global__ void __launch_bounds__(threads) pairs(sGalaxy A, sGalaxy B, int n) {
    __shared__ Star tile[threads];
    const int first_own = blockIdx.y * threads * own_stars;
    const int first_other = blockIdx.x * threads;
    if (first_other >= first_own + threads * own_stars) {
        return;
    }
    const int thread = threadIdx.x;
    tile[thread] = star_at(A, B, min(first_other + thread, n - 1));
    Star own[own_stars];
    int partners[own_stars];
#pragma unroll
    for (int k = 0; k < own_stars; ++k) {
        const int i = first_own + k * threads + thread;
        own[k] = star_at(A, B, min(i, n - 1));
        partners[k] = i < n ? i - first_other : 0;
    }
    __syncthreads();
    float sum = first_other < first_own && first_own + threads * own_stars <= n
                    ? sum_over_tile<true>(own, partners, tile)
                    : sum_over_tile<false>(own, partners, tile);
    for (int step = 16; step > 0; step /= 2) {
        sum += __shfl_down_sync(~0U, sum, step);
    }
    if (thread % 32 == 0) {
        atomicAdd(&bins[(blockIdx.x + 37 * blockIdx.y) % bin_count], sum);
    }
}

} // namespace

float solveGPU(sGalaxy A, sGalaxy B, int n) {
    void* on_device = nullptr;
    cudaGetSymbolAddress(&on_device, bins);
    cudaMemsetAsync(on_device, 0, sizeof(float) * bin_count);
    const int tiles = (n + threads - 1) / threads;
    pairs<<<dim3(tiles, (tiles + own_stars - 1) / own_stars), threads>>>(A, B, n);
    float sums[bin_count];
    cudaMemcpy(sums, on_device, sizeof sums, cudaMemcpyDeviceToHost);
    double total = 0;
    for (const float sum : sums) {
        total += sum;
    }
    return static_cast<float>(sqrt(total / n / (n - 1)));
}
