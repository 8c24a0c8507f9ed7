// The fastest reference. gpu_mixed_roots.cuh has the kernel; this file fits it to card and grid.
#include "reference/coulomb/kernels/gpu_mixed_roots.cuh"

namespace {

constexpr int width = 4;
constexpr int depth = 8;

int device_attribute(cudaDeviceAttr attribute) {
    int value = 0;
    cudaDeviceGetAttribute(&value, attribute, 0);
    return value;
}

/// Most cards have 8 multiply-add units to one special-function unit. The P100, Volta, Turing and
/// the A100 have 4, which leaves room for fewer software roots.
bool has_eight_to_one() {
    const int capability = 10 * device_attribute(cudaDevAttrComputeCapabilityMajor) +
                           device_attribute(cudaDevAttrComputeCapabilityMinor);
    return capability != 60 && (capability < 70 || capability > 80);
}

} // namespace

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    using mixed_roots::add_slices;
    static const int wanted_blocks = 256 * device_attribute(cudaDevAttrMultiProcessorCount);
    static const auto add_deep_slices =
        has_eight_to_one() ? add_slices<width, depth, 2, 1> : add_slices<width, depth, 1, 1>;
    const mixed_roots::Launch launch{atoms, nAtoms, gs, gSize, grid, wanted_blocks};

    // A few slices left over are cheaper one by one than as a tile that is mostly empty.
    const int single_slices = gSize % depth <= depth / 2 ? gSize % depth : 0;
    if (gSize > single_slices) {
        add_deep_slices(launch, 0, gSize - single_slices);
    }
    if (single_slices > 0) {
        add_slices<width, 1, 0, 4>(launch, gSize - single_slices, single_slices);
    }
}
