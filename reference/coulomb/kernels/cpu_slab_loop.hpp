#pragma once

#include "reference/coulomb/kernels/cpu_slab.hpp"

#include <cstddef>

namespace espgrade {

/// Each lane of `Vector` takes one column. `estimate` approximates 1/√x to 12 bits or better.
template <class Vector, class Estimate> void slab_loop(const Slab& slab, Estimate estimate) {
    constexpr int lanes = sizeof(Vector) / sizeof(float);
    const std::size_t slice_points = static_cast<std::size_t>(slab.size) * slab.size;

    for (int column = slab.first_column; column < slab.end_column; column += lanes) {
        Vector x{};
        Vector y{};
        for (int lane = 0; lane < lanes; ++lane) {
            const int row = (column + lane) / slab.size;
            x[lane] = static_cast<float>(column + lane - row * slab.size) * slab.spacing;
            y[lane] = static_cast<float>(row) * slab.spacing;
        }

        Vector sums[slab_depth] = {}; // NOLINT(*-c-arrays): a template would drop the alignment.
        for (int a = 0; a < slab.atom_count; ++a) {
            const SlabAtom& atom = slab.atoms[a];
            const Vector dx = x - atom.x;
            const Vector dy = y - atom.y;
            const Vector planar = dx * dx + dy * dy;
#pragma GCC unroll 8
            for (int k = 0; k < slab_depth; ++k) {
                // One Newton step; its factor of one half waits until the store.
                const Vector squared = planar + atom.dz_squared[k];
                const Vector root = estimate(squared);
                sums[k] += (root * atom.w) * (3.0F - squared * root * root);
            }
        }

        for (int k = 0; k < slab.depth; ++k) {
            for (int lane = 0; lane < lanes && column + lane < slab.end_column; ++lane) {
                slab.first_slice[k * slice_points + column + lane] = 0.5F * sums[k][lane];
            }
        }
    }
}

} // namespace espgrade
