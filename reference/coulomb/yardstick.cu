// The CUDA track's yardstick. Grades are shares of its speed, so a release never changes it.
//
// A thread takes a column of points along z, and a block's columns lie in the same slices. Each
// atom's dz² is then computed once a block and dx² + dy² once a thread, which leaves an add, a
// root and a multiply-add for each evaluation: the special-function units set the pace.
#include "reference/coulomb/kernels/gpu_rsqrt.cuh"

namespace {

constexpr int threads = 128;
constexpr int depth = 8;
constexpr int unroll = 4;

struct alignas(16) StagedAtom {
    float dz_squared[depth];
    float x, y, w;
};

__global__ void __launch_bounds__(threads)
    columns(const sAtom* __restrict__ atoms, int atom_count, float spacing, int size,
            float* __restrict__ grid) {
    __shared__ StagedAtom staged[threads];

    // Columns are numbered through the slice, so that odd sizes leave no lanes idle.
    const int column = blockIdx.x * threads + threadIdx.x;
    const int first_z = blockIdx.y * depth;
    const float x = (column % size) * spacing;
    const float y = (column / size) * spacing;
    float sums[depth] = {};

    for (int base = 0; base < atom_count; base += threads) {
        const int count = min(threads, atom_count - base);
        __syncthreads();
        if (threadIdx.x < count) {
            const sAtom atom = atoms[base + threadIdx.x];
            StagedAtom mine{{}, atom.x, atom.y, atom.w};
#pragma unroll
            for (int k = 0; k < depth; ++k) {
                const float dz = (first_z + k) * spacing - atom.z;
                mine.dz_squared[k] = dz * dz;
            }
            staged[threadIdx.x] = mine;
        }
        __syncthreads();

#pragma unroll unroll
        for (int a = 0; a < count; ++a) {
            const StagedAtom atom = staged[a];
            const float dx = x - atom.x;
            const float dy = y - atom.y;
            const float planar = dx * dx + dy * dy;
#pragma unroll
            for (int k = 0; k < depth; ++k) {
                sums[k] += atom.w * bare_rsqrt(planar + atom.dz_squared[k]);
            }
        }
    }

#pragma unroll
    for (int k = 0; k < depth; ++k) {
        if (column < size * size && first_z + k < size) {
            grid[static_cast<size_t>(first_z + k) * size * size + column] = sums[k];
        }
    }
}

} // namespace

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    const dim3 blocks((gSize * gSize + threads - 1) / threads, (gSize + depth - 1) / depth);
    columns<<<blocks, threads>>>(atoms, nAtoms, gs, gSize, grid);
}
