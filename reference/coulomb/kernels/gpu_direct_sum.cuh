// Fits the kernel of gpu_mixed_roots.cuh to the card and the grid.
#pragma once

#include "reference/coulomb/kernels/gpu_mixed_roots.cuh"

namespace mixed_roots {

constexpr int width = 4;
constexpr int depth = 8;

inline int device_attribute(cudaDeviceAttr attribute) {
    int value = 0;
    cudaDeviceGetAttribute(&value, attribute, 0);
    return value;
}

/// Most cards have 8 multiply-add units to one special-function unit. The P100, Volta, Turing and
/// the A100 have 4, which leaves room for fewer software roots.
inline bool has_eight_to_one() {
    const int capability = 10 * device_attribute(cudaDevAttrComputeCapabilityMajor) +
                           device_attribute(cudaDevAttrComputeCapabilityMinor);
    return capability != 60 && (capability < 70 || capability > 80);
}

inline void add_map(const sAtom* atoms, int atom_count, float spacing, int size, float* grid) {
    static const int wanted_blocks = 256 * device_attribute(cudaDevAttrMultiProcessorCount);
    static const auto add_deep_slices =
        has_eight_to_one() ? add_slices<width, depth, 2, 1> : add_slices<width, depth, 1, 1>;
    const Launch launch{atoms, atom_count, spacing, size, grid, wanted_blocks};

    // A few slices left over are cheaper one by one than as a tile that is mostly empty.
    const int single_slices = size % depth <= depth / 2 ? size % depth : 0;
    if (size > single_slices) {
        add_deep_slices(launch, 0, size - single_slices);
    }
    if (single_slices > 0) {
        add_slices<width, 1, 0, 4>(launch, size - single_slices, single_slices);
    }
}

} // namespace mixed_roots
