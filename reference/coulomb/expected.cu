// The expected maps of large cases, on the GPU.
#include "problem.h"
#include "reference/coulomb/map/error_bound.hpp"

namespace {

constexpr int threads = 128;
constexpr int depth = 4;

struct StagedAtom {
    double x, y, w;
    double dz_squared[depth];
};

__global__ void __launch_bounds__(threads)
    intervals(const sAtom* atoms, int atom_count, double spacing, int size, Answer answer) {
    __shared__ StagedAtom staged[threads];

    const int column = blockIdx.x * threads + threadIdx.x;
    const int first_z = blockIdx.y * depth;
    const double x = (column % size) * spacing;
    const double y = (column / size) * spacing;
    espgrade::PointSums sums[depth];

    for (int base = 0; base < atom_count; base += threads) {
        const int count = min(threads, atom_count - base);
        __syncthreads();
        if (threadIdx.x < count) {
            const sAtom atom = atoms[base + threadIdx.x];
            staged[threadIdx.x] = {atom.x, atom.y, atom.w, {}};
            for (int k = 0; k < depth; ++k) {
                const double dz = (first_z + k) * spacing - atom.z;
                staged[threadIdx.x].dz_squared[k] = dz * dz;
            }
        }
        __syncthreads();

        for (int a = 0; a < count; ++a) {
            const StagedAtom atom = staged[a];
            const double planar = (x - atom.x) * (x - atom.x) + (y - atom.y) * (y - atom.y);
#pragma unroll
            for (int k = 0; k < depth; ++k) {
                const double inverse = rsqrt(planar + atom.dz_squared[k]);
                const double term = atom.w * inverse;
                sums[k].potential += term;
                sums[k].magnitude += fabs(term);
                sums[k].gradient += fabs(term) * inverse;
            }
        }
    }

#pragma unroll
    for (int k = 0; k < depth; ++k) {
        if (column < size * size && first_z + k < size) {
            const double bound = espgrade::error_bound(sums[k], atom_count, size, spacing);
            answer.grid.set(static_cast<size_t>(first_z + k) * size * size + column,
                            sums[k].potential, bound);
        }
    }
}

} // namespace

void solve(const Problem& problem, Answer& answer) {
    const int size = problem.gSize;
    const dim3 blocks((size * size + threads - 1) / threads, (size + depth - 1) / depth);
    intervals<<<blocks, threads>>>(problem.atoms.begin(), problem.nAtoms, problem.gs, size, answer);
}
