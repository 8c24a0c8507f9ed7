// The CPU yardstick's unit of work, once for each instruction set.
#pragma once

#include "reference/coulomb/coulomb.h"

#include <array>
#include <span>
#include <string_view>
#include <vector>

namespace espgrade {

/// Slices computed together. They share each atom's dx² + dy², and fill the vector registers.
constexpr int slab_depth = 8;

/// An atom as one slab sees it.
struct SlabAtom {
    float x, y, w;
    std::array<float, slab_depth> dz_squared;
};

/// The columns [first_column, end_column) of `depth` slices, where a column is y * size + x.
struct Slab {
    const SlabAtom* atoms;
    int atom_count;
    float spacing;
    int size;
    int depth;
    int first_column;
    int end_column;
    float* first_slice;
};

void slab_avx512(const Slab& slab);
void slab_avx2(const Slab& slab);
void slab_portable(const Slab& slab);

struct SlabKernel {
    std::string_view name;
    void (*run)(const Slab&);
};

/// Those that this processor can run, fastest first.
std::vector<SlabKernel> usable_slab_kernels();

enum class Cores : bool { one, all };

/// Computes a whole map.
void map_by_slabs(SlabKernel kernel, Cores cores, std::span<const sAtom> atoms, float spacing,
                  int size, float* grid);

} // namespace espgrade
