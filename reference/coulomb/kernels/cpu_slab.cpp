#include "reference/coulomb/kernels/cpu_slab_loop.hpp"

#include <algorithm>
#include <cmath>

namespace espgrade {
namespace {

void fill_slab_atoms(std::span<const sAtom> atoms, int first_z, float spacing,
                     std::vector<SlabAtom>& seen) {
    seen.resize(atoms.size());
    for (std::size_t a = 0; a < atoms.size(); ++a) {
        seen[a] = {atoms[a].x, atoms[a].y, atoms[a].w, {}};
        for (int k = 0; k < slab_depth; ++k) {
            const float dz = static_cast<float>(first_z + k) * spacing - atoms[a].z;
            seen[a].dz_squared[k] = dz * dz;
        }
    }
}

} // namespace

void slab_portable(const Slab& slab) {
    using Four = float __attribute__((vector_size(16)));
    slab_loop<Four>(slab, [](Four x) {
        return 1.0F / Four{std::sqrt(x[0]), std::sqrt(x[1]), std::sqrt(x[2]), std::sqrt(x[3])};
    });
}

std::vector<SlabKernel> usable_slab_kernels() {
    std::vector<SlabKernel> kernels;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) {
        kernels.push_back({"avx512", slab_avx512});
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        kernels.push_back({"avx2", slab_avx2});
    }
#endif
    kernels.push_back({"portable", slab_portable});
    return kernels;
}

void map_by_slabs(SlabKernel kernel, Cores cores, std::span<const sAtom> atoms, float spacing,
                  int size, float* grid) {
    constexpr int task_columns = 64;
    const int columns = size * size;
    const int tasks_per_slab = (columns + task_columns - 1) / task_columns;
    const int tasks = tasks_per_slab * ((size + slab_depth - 1) / slab_depth);

#pragma omp parallel if (cores == Cores::all)
    {
        std::vector<SlabAtom> seen;
        int seen_from_z = -1;
#pragma omp for schedule(dynamic)
        for (int task = 0; task < tasks; ++task) {
            const int z = task / tasks_per_slab * slab_depth;
            const int column = task % tasks_per_slab * task_columns;
            if (z != seen_from_z) {
                fill_slab_atoms(atoms, z, spacing, seen);
                seen_from_z = z;
            }
            kernel.run({seen.data(), static_cast<int>(seen.size()), spacing, size,
                        std::min(slab_depth, size - z), column,
                        std::min(column + task_columns, columns),
                        grid + static_cast<std::size_t>(z) * columns});
        }
    }
}

} // namespace espgrade
