// A block makes a tile of 128 × 128, and a thread 8 × 8 of it in registers, so that each value from
// shared memory serves eight multiply-adds. The next slices of A and B are loaded meanwhile.
// Grades are shares of this speed, so a release never changes it.
namespace {

constexpr int tile = 128;
constexpr int depth = 8;
constexpr int threads = 256;

/// Four neighbours in a row. Unless the tiles are `whole`, what lies outside the matrix is zero.
template <bool whole>
__device__ float4 load_four(const float* matrix, int width, int row, int column) {
    const float* first = matrix + static_cast<size_t>(row) * width + column;
    if (whole) {
        return *reinterpret_cast<const float4*>(first);
    }
    const auto at = [&](int i) { return row < width && column + i < width ? first[i] : 0.0F; };
    return make_float4(at(0), at(1), at(2), at(3));
}

/// Four values from `first`, and four from half a tile further, which avoids bank conflicts.
__device__ void load_eight(const float* first, float (&values)[8]) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
        const float4 four = *reinterpret_cast<const float4*>(first + half * tile / 2);
        values[4 * half] = four.x;
        values[4 * half + 1] = four.y;
        values[4 * half + 2] = four.z;
        values[4 * half + 3] = four.w;
    }
}

template <bool whole>
__global__ void __launch_bounds__(threads, 2)
    multiply(const float* __restrict__ A, const float* __restrict__ B, float* __restrict__ C,
             int width) {
    // A's slice is stored transposed, and its padding spreads those stores over the banks.
    __shared__ __align__(16) float a[2][depth][tile + 4];
    __shared__ __align__(16) float b[2][depth][tile];
    const int thread = threadIdx.x;
    const int top = blockIdx.y * tile;
    const int left = blockIdx.x * tile;
    // A warp covers 4 × 8 threads' places, so that it reads few distinct values.
    const int own_row = 4 * (thread / 64 * 4 + thread % 32 / 8);
    const int own_column = 4 * (thread / 32 % 2 * 8 + thread % 8);

    float sums[8][8] = {};
    float4 next_a = load_four<whole>(A, width, top + thread / 2, thread % 2 * 4);
    float4 next_b = load_four<whole>(B, width, thread / 32, left + thread % 32 * 4);
    for (int base = 0, side = 0; base < width; base += depth, side ^= 1) {
        a[side][thread % 2 * 4][thread / 2] = next_a.x;
        a[side][thread % 2 * 4 + 1][thread / 2] = next_a.y;
        a[side][thread % 2 * 4 + 2][thread / 2] = next_a.z;
        a[side][thread % 2 * 4 + 3][thread / 2] = next_a.w;
        *reinterpret_cast<float4*>(&b[side][thread / 32][thread % 32 * 4]) = next_b;
        __syncthreads();
        if (base + depth < width) {
            next_a = load_four<whole>(A, width, top + thread / 2, base + depth + thread % 2 * 4);
            next_b = load_four<whole>(B, width, base + depth + thread / 32, left + thread % 32 * 4);
        }
#pragma unroll
        for (int k = 0; k < depth; ++k) {
            float down[8];
            float across[8];
            load_eight(&a[side][k][own_row], down);
            load_eight(&b[side][k][own_column], across);
#pragma unroll
            for (int i = 0; i < 64; ++i) {
                sums[i / 8][i % 8] += down[i / 8] * across[i % 8];
            }
        }
    }

#pragma unroll
    for (int i = 0; i < 64; ++i) {
        const int row = top + own_row + i / 32 * (tile / 2) + i / 8 % 4;
        const int column = left + own_column + i / 4 % 2 * (tile / 2) + i % 4;
        if (whole || (row < width && column < width)) {
            C[static_cast<size_t>(row) * width + column] = sums[i / 8][i % 8];
        }
    }
}

} // namespace

void matrixProduct(const float* A, const float* B, float* C, int Width) {
    const int tiles = (Width + tile - 1) / tile;
    if (Width % tile == 0) {
        multiply<true><<<dim3(tiles, tiles), threads>>>(A, B, C, Width);
    } else {
        multiply<false><<<dim3(tiles, tiles), threads>>>(A, B, C, Width);
    }
}
