// The near field on the GPU: kernels that sort the atoms into cells, and the one that sums them.
#pragma once

#include "reference/coulomb/kernels/gpu_rsqrt.cuh"
#include "reference/coulomb/multilevel/near_field.hpp"

namespace espgrade::multilevel {

constexpr int warp = 32;
constexpr unsigned whole_warp = ~0U;
constexpr int near_warps = 4;

/// Each atom's rank is its place within its cell.
__global__ void count_atoms(const sAtom* __restrict__ atoms, int atom_count, float spacing,
                            NearField near, int* counts, int* ranks) {
    if (const int a = blockIdx.x * blockDim.x + threadIdx.x; a < atom_count) {
        ranks[a] = atomicAdd(&counts[near.cell_of(in_grid_steps(atoms[a], spacing))], 1);
    }
}

/// The sum of `value` over the warp's lanes up to this one.
__device__ __forceinline__ int sum_so_far(int value) {
    for (int distance = 1; distance < warp; distance *= 2) {
        const int before = __shfl_up_sync(whole_warp, value, distance);
        value += threadIdx.x % warp >= distance ? before : 0;
    }
    return value;
}

/// Turns counts into where each cell starts. A block is one warp, and has one row of cells. Rows
/// need no order among themselves, so each takes the next free stretch.
__global__ void find_starts(int* cells, int row_length, int* taken) {
    int* const row = cells + blockIdx.x * row_length;
    const int run = (row_length + warp - 1) / warp;
    const int first = threadIdx.x * run;
    const int end = min(first + run, row_length);
    int own = 0;
    for (int cell = first; cell < end; ++cell) {
        own += row[cell];
    }
    const int so_far = sum_so_far(own);
    const int row_start = threadIdx.x == warp - 1 ? atomicAdd(taken, so_far) : 0;
    int start = __shfl_sync(whole_warp, row_start, warp - 1) + so_far - own;
    for (int cell = first; cell < end; ++cell) {
        const int count = row[cell];
        row[cell] = start;
        start += count;
    }
}

__global__ void sort_atoms(const sAtom* __restrict__ atoms, int atom_count, float spacing,
                           NearField near, const int* __restrict__ starts,
                           const int* __restrict__ ranks, sAtom* __restrict__ sorted) {
    if (const int a = blockIdx.x * blockDim.x + threadIdx.x; a < atom_count) {
        const sAtom atom = in_grid_steps(atoms[a], spacing);
        sorted[starts[near.cell_of(atom)] + ranks[a]] = atom;
    }
}

struct alignas(16) NearAtom {
    float dz_squared[tile_depth];
    float x, y, w;
};

/// A warp's tile. Each lane has a column of its points.
struct Tile {
    int x, y, z;
    float lane_x, lane_y;
    float sums[tile_depth];
};

/// Adds the sorted atoms [first, end). The lanes test an atom each, and then all sum those that
/// passed.
template <bool IsCutOff>
__device__ __forceinline__ void add_atoms(const NearField& near, const sAtom* __restrict__ sorted,
                                          int first, int end, NearAtom* staged, Tile& tile) {
    const int lane = threadIdx.x % warp;
    for (int base = first; base < end; base += warp) {
        const sAtom atom =
            near.seen_from(sorted[min(base + lane, end - 1)], tile.x, tile.y, tile.z);
        const bool is_near = base + lane < end && (!IsCutOff || near.reaches_tile(atom));
        const unsigned near_lanes = __ballot_sync(whole_warp, is_near);
        if (is_near) {
            NearAtom mine{{}, atom.x, atom.y, atom.w};
#pragma unroll
            for (int k = 0; k < tile_depth; ++k) {
                const float dz = k * near.per_reach - atom.z;
                mine.dz_squared[k] = dz * dz;
            }
            staged[__popc(near_lanes & ((1U << lane) - 1))] = mine;
        }
        __syncwarp();
#pragma unroll 2
        for (int a = 0; a < __popc(near_lanes); ++a) {
            const NearAtom one = staged[a];
            const float dx = tile.lane_x - one.x;
            const float dy = tile.lane_y - one.y;
            const float planar = dx * dx + dy * dy;
#pragma unroll
            for (int k = 0; k < tile_depth; ++k) {
                // An addition clamps to [0, 1] for free, and the near field is 0 at 1.
                const float u =
                    IsCutOff ? __saturatef(planar + one.dz_squared[k]) : planar + one.dz_squared[k];
                tile.sums[k] += one.w * (bare_rsqrt(u) - (IsCutOff ? near.far_part(u) : 0));
            }
        }
        __syncwarp();
    }
}

/// blockIdx.y picks a share of the rows of cells, so that a small grid fills the device too.
__global__ void __launch_bounds__(near_warps* warp)
    add_near_field(NearField near, const sAtom* __restrict__ sorted, const int* __restrict__ starts,
                   float* __restrict__ grid) {
    __shared__ NearAtom staged[near_warps][warp];
    const int size = near.grid_size;
    const int across = (size + tile_width - 1) / tile_width;
    const int down = (size + tile_height - 1) / tile_height;
    const int number = blockIdx.x * near_warps + threadIdx.x / warp;
    const int lane = threadIdx.x % warp;
    Tile tile{number % across * tile_width,        number / across % down * tile_height,
              number / across / down * tile_depth, lane % tile_width * near.per_reach,
              lane / tile_width * near.per_reach,  {}};
    if (tile.z >= size) {
        return;
    }
    const CellRange xs = near.cells_around(tile.x, tile_width, NearField::cells_a_cutoff);
    const CellRange ys = near.cells_around(tile.y, tile_height, 1);
    const CellRange zs = near.cells_around(tile.z, tile_depth, 1);
    const int height = ys.last - ys.first + 1;
    const int rows = height * (zs.last - zs.first + 1);
    NearAtom* const own = staged[threadIdx.x / warp];
    // The lanes look up a row each, so that the warp waits for memory only once.
    for (int first_row = 0; first_row < rows; first_row += warp) {
        const int row = min(first_row + lane, rows - 1);
        const int* cells =
            starts + near.row_start(ys.first + row % height, zs.first + row / height);
        const int first = cells[xs.first];
        const int end = cells[xs.last + 1];
        for (int i = blockIdx.y; i < min(warp, rows - first_row); i += gridDim.y) {
            add_atoms<true>(near, sorted, __shfl_sync(whole_warp, first, i),
                            __shfl_sync(whole_warp, end, i), own, tile);
        }
    }
    if (blockIdx.y == 0) {
        add_atoms<false>(near, sorted, starts[near.outside_cell()], starts[near.outside_cell() + 1],
                         own, tile);
    }
    const int x = tile.x + lane % tile_width;
    const int y = tile.y + lane / tile_width;
#pragma unroll
    for (int k = 0; k < tile_depth; ++k) {
        if (x < size && y < size && tile.z + k < size && tile.sums[k] != 0) {
            atomicAdd(&grid[(static_cast<size_t>(tile.z + k) * size + y) * size + x], tile.sums[k]);
        }
    }
}

} // namespace espgrade::multilevel
