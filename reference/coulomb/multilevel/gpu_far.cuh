// The far field on the GPU: the kernel that puts charges on the lattice, and that of the stages.
#pragma once

#include "reference/coulomb/multilevel/near_field.hpp"
#include "reference/coulomb/multilevel/plan.hpp"

namespace espgrade::multilevel {

/// An atom has a thread for each of its nodes along x, so that their additions share a sector.
__global__ void spread_charges(const sAtom* __restrict__ atoms, int atom_count, float spacing,
                               int grid_size, int size, float per_step, float* charges) {
    const int thread = blockIdx.x * blockDim.x + threadIdx.x;
    const sAtom atom = in_grid_steps(atoms[min(thread / spline_nodes, atom_count - 1)], spacing);
    if (thread / spline_nodes >= atom_count || !is_in_grid(atom, grid_size)) {
        return;
    }
    const float x = atom.x * per_step;
    const float y = atom.y * per_step;
    const float z = atom.z * per_step;
    const int i = thread % spline_nodes;
    const float share = atom.w * spline_weight(i, x - floorf(x));
    float* const first = charges + (static_cast<int>(z) * size + static_cast<int>(y)) * size +
                         static_cast<int>(x) + i;
#pragma unroll
    for (int k = 0; k < spline_nodes; ++k) {
#pragma unroll
        for (int j = 0; j < spline_nodes; ++j) {
            atomicAdd(first + (k * size + j) * size,
                      share * spline_weight(k, z - floorf(z)) * spline_weight(j, y - floorf(y)));
        }
    }
}

constexpr int stage_lanes = 32;
/// Of one product, and one after the other.
constexpr int block_strips = 4;

struct alignas(16) StripRow {
    float values[strip_rows];
};

/// Adds one term of a strip, for a lane's lines.
template <int Lines>
__device__ __forceinline__ void add_term(const StripRow* __restrict__ weights,
                                         const float* __restrict__ values, int columns, int stride,
                                         StripRow (&sums)[Lines]) {
#pragma unroll(32 / Lines)
    for (int column = 0; column < columns; ++column, values += stride) {
        const StripRow own = weights[column];
#pragma unroll
        for (int i = 0; i < Lines; ++i) {
            const float value = values[i * stage_lanes];
#pragma unroll
            for (int row = 0; row < strip_rows; ++row) {
                sums[i].values[row] += own.values[row] * value;
            }
        }
    }
}

/// What a stage may read beyond its input, and then not use.
constexpr int stage_overrun = 2 * stage_lanes;

/// A warp has a strip, and a lane `Lines` lines of it: more share the loads of the weights, and
/// fewer fill the device better. The results pass through shared memory, so that a warp writes
/// neighbouring rows of one line.
template <int Lines, bool Adds>
__global__ void __launch_bounds__(block_strips* stage_lanes)
    run_stage(const Strip* __restrict__ strips, const Term* __restrict__ terms,
              const float* __restrict__ weights, const float* __restrict__ input,
              float* __restrict__ output) {
    constexpr int block_lines = Lines * stage_lanes;
    static_assert(block_strips * strip_rows == stage_lanes && block_lines <= stage_overrun);
    __shared__ float results[block_lines][stage_lanes + 1];

    const Strip strip = strips[blockIdx.x * block_strips + threadIdx.y];
    const int first_line = blockIdx.y * block_lines;
    if (first_line >= strip.lines) {
        return;
    }
    StripRow sums[Lines] = {};
    for (int t = 0; t < strip.terms; ++t) {
        const Term term = terms[strip.first_term + t];
        add_term(reinterpret_cast<const StripRow*>(weights + term.weights),
                 input + term.input + first_line + threadIdx.x, term.columns, strip.lines, sums);
    }
#pragma unroll
    for (int i = 0; i < Lines; ++i) {
#pragma unroll
        for (int row = 0; row < strip_rows; ++row) {
            results[i * stage_lanes + threadIdx.x][threadIdx.y * strip_rows + row] =
                sums[i].values[row];
        }
    }
    __syncthreads();

    const int row = strip.first_row + threadIdx.x - threadIdx.y * strip_rows;
    const int lines = row < strip.rows ? min(block_lines, strip.lines - first_line) : 0;
    float* const first = output + strip.output + static_cast<size_t>(first_line) * strip.rows + row;
#pragma unroll 8
    for (int line = threadIdx.y; line < lines; line += block_strips) {
        if (Adds) {
            atomicAdd(first + line * strip.rows, results[line][threadIdx.x]);
        } else {
            first[line * strip.rows] = results[line][threadIdx.x];
        }
    }
}

/// Fills each product up with strips that have no terms, so that no block has parts of two.
inline std::vector<Strip> in_whole_blocks(const std::vector<Strip>& strips) {
    std::vector<Strip> all;
    for (Strip strip : strips) {
        all.push_back(strip);
        while (strip.first_row + strip_rows >= strip.rows && all.size() % block_strips != 0) {
            strip.first_row += strip_rows;
            strip.terms = 0;
            all.push_back(strip);
        }
    }
    return all;
}

} // namespace espgrade::multilevel
