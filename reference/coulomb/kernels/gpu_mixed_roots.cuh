// A kernel that passes the special-function units' peak, by taking some of its roots on the
// multiply-add units, which would otherwise be mostly idle.
//
// A thread has a tile of `Width` columns by `Depth` slices, and the first `Soft` slices use the
// software root. A hardware root costs 3 instructions an evaluation and a software root 8, so the
// best share is where the instruction issue and the special-function units run out together.
#pragma once

#include "reference/coulomb/coulomb.h"
#include "reference/coulomb/kernels/gpu_rsqrt.cuh"

namespace mixed_roots {

constexpr int threads = 128;

// Halving a float's bits, and taking them from `seed_bits`, gives a y with s·y² in [1, 32/27].
// There, 1 / √(s·y²) is a cubic to within 30 · 2⁻²⁴ (the error bound allows 67 or more). Written
// around its inflection and without its leading coefficient, the cubic takes two multiply-adds.
constexpr unsigned seed_bits = 0x5f400000;
constexpr float inflection = 1.5288961F;
constexpr float linear = 1.3257223F;
constexpr float constant = -3.4834206F;
constexpr float leading = -0.23081114F;

/// The charge goes under the root, as w / r = ± 1 / √(r² / w²), which saves a multiplication.
template <int Depth> struct alignas(16) StagedAtom {
    float dz_squared[Depth]; ///< Times `scale` in the software slices.
    float x, y, w;
    float scale; ///< 1 / w²
};

__device__ __forceinline__ float add_software_root(float sum, float s, unsigned signed_seed) {
    const float y = __uint_as_float(signed_seed - (__float_as_uint(s) >> 1));
    const float v = fmaf(s * y, y, -inflection);
    return fmaf(y, fmaf(fmaf(v, v, linear), v, constant), sum);
}

/// blockIdx.x picks the columns, y the slices from `first_slice` on, and z a share of the atoms.
template <int Width, int Depth, int Soft, int Unroll>
__global__ void __launch_bounds__(threads)
    tiles(const sAtom* __restrict__ atoms, int atom_count, int atoms_per_block, float spacing,
          int size, int first_slice, float* __restrict__ grid) {
    __shared__ StagedAtom<Depth> staged[threads];

    const int tiles_per_row = (size + Width - 1) / Width;
    const int tile = blockIdx.x * threads + threadIdx.x;
    const int first_x = tile % tiles_per_row;
    const int row = tile / tiles_per_row;
    const int first_z = first_slice + blockIdx.y * Depth;
    const int end = min(atom_count, static_cast<int>(blockIdx.z + 1) * atoms_per_block);
    const float y = row * spacing;
    float xs[Width];
    for (int i = 0; i < Width; ++i) {
        xs[i] = (first_x + i * tiles_per_row) * spacing;
    }
    float sums[Width][Depth] = {};

    for (int base = blockIdx.z * atoms_per_block; base < end; base += threads) {
        // A warp that lies wholly beyond the slice only helps to stage.
        const int count = tile / 32 * 32 < tiles_per_row * size ? min(threads, end - base) : 0;
        __syncthreads();
        if (base + threadIdx.x < end) {
            const sAtom atom = atoms[base + threadIdx.x];
            // A neutral atom counts as 10⁻¹² in the software slices.
            StagedAtom<Depth> mine{{}, atom.x, atom.y, atom.w, 1 / fmaxf(atom.w * atom.w, 1e-24F)};
#pragma unroll
            for (int k = 0; k < Depth; ++k) {
                const float dz = (first_z + k) * spacing - atom.z;
                mine.dz_squared[k] = dz * dz * (k < Soft ? mine.scale : 1);
            }
            staged[threadIdx.x] = mine;
        }
        __syncthreads();

#pragma unroll Unroll
        for (int a = 0; a < count; ++a) {
            const StagedAtom<Depth> atom = staged[a];
            const unsigned signed_seed = seed_bits | (__float_as_uint(atom.w) & 0x80000000);
            const float dy_squared = (y - atom.y) * (y - atom.y);
#pragma unroll
            for (int i = 0; i < Width; ++i) {
                const float planar = fmaf(xs[i] - atom.x, xs[i] - atom.x, dy_squared);
#pragma unroll
                for (int k = 0; k < Depth; ++k) {
                    sums[i][k] =
                        k < Soft
                            ? add_software_root(sums[i][k],
                                                fmaf(planar, atom.scale, atom.dz_squared[k]),
                                                signed_seed)
                            : fmaf(atom.w, bare_rsqrt(planar + atom.dz_squared[k]), sums[i][k]);
                }
            }
        }
    }

#pragma unroll
    for (int i = 0; i < Width; ++i) {
#pragma unroll
        for (int k = 0; k < Depth; ++k) {
            const int x = first_x + i * tiles_per_row;
            if (x < size && row < size && first_z + k < size) {
                atomicAdd(&grid[(static_cast<size_t>(first_z + k) * size + row) * size + x],
                          sums[i][k] * (k < Soft ? leading : 1));
            }
        }
    }
}

struct Launch {
    const sAtom* atoms;
    int atom_count;
    float spacing;
    int size;
    float* grid;
    /// The atoms are shared out until there are this many blocks, so that no multiprocessor waits
    /// long for the last, and a small grid fills the device too.
    int wanted_blocks;
};

template <int Width, int Depth, int Soft, int Unroll>
void add_slices(const Launch& launch, int first_slice, int slices) {
    const auto parts = [](int whole, int part) { return (whole + part - 1) / part; };
    dim3 blocks(parts(parts(launch.size, Width) * launch.size, threads), parts(slices, Depth));
    const int shares = parts(launch.wanted_blocks, static_cast<int>(blocks.x * blocks.y));
    const int atoms_per_block = parts(parts(launch.atom_count, shares), threads) * threads;
    blocks.z = parts(launch.atom_count, atoms_per_block);
    tiles<Width, Depth, Soft, Unroll><<<blocks, threads>>>(launch.atoms, launch.atom_count,
                                                           atoms_per_block, launch.spacing,
                                                           launch.size, first_slice, launch.grid);
}

} // namespace mixed_roots
