// A block computes 128 × 128 scores on the tensor cores, and each of its warps 64 × 32 of them. The
// next slice of the inputs is loaded into registers while the last one is multiplied.
#include <mma.h>

using namespace nvcuda;

constexpr int threads = 256;
constexpr int tile = 128;
constexpr int slice = 32;
constexpr int stride = slice + 8; // The padding keeps a fragment's rows in different banks.

__global__ void __launch_bounds__(threads, 2)
    multiply(const half* __restrict__ queries, const half* __restrict__ keys,
             half* __restrict__ scores, int length, int depth) {
    // Two stages, each with the queries and the keys.
    __shared__ __align__(32) half staged[2][2][tile][stride];
    const int top = blockIdx.y * tile;
    const int left = blockIdx.x * tile;
    const size_t first_row = size_t{blockIdx.z} * length;
    const int warp = threadIdx.x / 32;
    const int warp_top = warp / 4 * 64;
    const int warp_left = warp % 4 * 32;

    // A thread loads eight entries from two rows of each input. Rows past the end repeat the last.
    const int row = threadIdx.x / 4;
    const int column = threadIdx.x % 4 * 8;
    uint4 loaded[2][2];
    const auto load = [&](int k) {
        for (int part = 0; part < 2; ++part) {
            loaded[0][part] = *reinterpret_cast<const uint4*>(
                &queries[(first_row + min(top + row + 64 * part, length - 1)) * depth + k +
                         column]);
            loaded[1][part] = *reinterpret_cast<const uint4*>(
                &keys[(first_row + min(left + row + 64 * part, length - 1)) * depth + k + column]);
        }
    };

    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[4][2];
    for (int i = 0; i < 8; ++i) {
        wmma::fill_fragment(sums[i / 2][i % 2], 0);
    }
    load(0);
    for (int k = 0, stage = 0; k < depth; k += slice, stage = 1 - stage) {
        for (int i = 0; i < 4; ++i) {
            *reinterpret_cast<uint4*>(&staged[stage][i / 2][row + i % 2 * 64][column]) =
                loaded[i / 2][i % 2];
        }
        __syncthreads();
        load(min(k + slice, depth - slice));
        for (int step = 0; step < slice; step += 16) {
            wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> key[2];
            for (int j = 0; j < 2; ++j) {
                wmma::load_matrix_sync(key[j], &staged[stage][1][warp_left + 16 * j][step], stride);
            }
            for (int i = 0; i < 4; ++i) {
                wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> query;
                wmma::load_matrix_sync(query, &staged[stage][0][warp_top + 16 * i][step], stride);
                for (int j = 0; j < 2; ++j) {
                    wmma::mma_sync(sums[i][j], query, key[j], sums[i][j]);
                }
            }
        }
    }
    __syncthreads();

    // A fragment's layout is unspecified, so it passes through shared memory to be rounded.
    float* const own = reinterpret_cast<float*>(staged) + warp * 16 * 20;
    const int lane = threadIdx.x % 32;
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        wmma::store_matrix_sync(own, sums[i / 2][i % 2], 20, wmma::mem_row_major);
        __syncwarp();
        const int y = top + warp_top + i / 2 * 16 + lane / 2;
        const int x = left + warp_left + i % 2 * 16 + lane % 2 * 8;
        __align__(16) half rounded[8];
        for (int j = 0; j < 8; ++j) {
            rounded[j] = __float2half(own[lane / 2 * 20 + lane % 2 * 8 + j]);
        }
        if (y < length && x < length) {
            *reinterpret_cast<uint4*>(&scores[(first_row + y) * length + x]) =
                *reinterpret_cast<const uint4*>(rounded);
        }
        __syncwarp();
    }
}

void attentionScores(const half* queries, const half* keys, half* scores, int batches, int heads,
                     int length, int depth) {
    const int tiles = (length + tile - 1) / tile;
    multiply<<<dim3(tiles, tiles, batches * heads), threads>>>(queries, keys, scores, length,
                                                               depth);
}
