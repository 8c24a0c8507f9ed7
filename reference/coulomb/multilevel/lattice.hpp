// The lattices that hold the far field, and which one suits a problem. Lengths are in steps of the
// map's grid.
#pragma once

#include "reference/coulomb/map/error_bound.hpp"
#include "reference/coulomb/multilevel/split.hpp"

#include <algorithm>
#include <optional>

namespace espgrade::multilevel {

/// A place between nodes is tied to this many of them along each axis, by a quintic B-spline.
constexpr int spline_nodes = 6;
/// A lattice starts this many nodes before the grid.
constexpr int spline_lead = 2;

/// The share of the node `node` of the six around a place that is `fraction` past the third.
template <class Real> ESPGRADE_HOST_DEVICE Real spline_weight(int node, Real fraction) {
    // The spline is symmetric, so three polynomials serve.
    const Real t = node < 3 ? 1 - fraction : fraction;
    const int from_end = node < 3 ? node : spline_nodes - 1 - node;
    const Real value = from_end == 0   ? t * t * t * t * t
                       : from_end == 1 ? 1 + t * (5 + t * (10 + t * (10 + t * (5 - 5 * t))))
                                       : 26 + t * (50 + t * (20 + t * (-20 + t * (-20 + 10 * t))));
    return value * (Real(1) / 120);
}

/// A cube of nodes that covers the grid. Node i lies at (i − spline_lead) · step.
struct Lattice {
    int size;
    double step;

    [[nodiscard]] std::size_t nodes() const { return std::size_t{1} * size * size * size; }
    [[nodiscard]] Lattice coarser() const {
        return {(size - spline_nodes) / 2 + spline_nodes, 2 * step};
    }
};

/// The lattice of that size with the shortest step. Half a step of the grid is left to spare.
inline Lattice lattice_of_size(int size, int grid_size) {
    return {size, (grid_size - 0.5) / (size - spline_nodes + 1)};
}

/// A longer step moves the cut-off outwards, where the bound is tighter.
inline bool is_accurate(const Lattice& lattice, int atom_count, int grid_size) {
    // NOLINTNEXTLINE(modernize-use-ranges): nvcc compiles this as C++17.
    return std::all_of(worst_errors.begin(), worst_errors.end(), [&](const PairError& error) {
        const double r = error.distance * lattice.step;
        return error.share / r <= error_bound({0, 1 / r, 1 / (r * r)}, atom_count, grid_size, 1);
    });
}

/// What the steps take, in evaluations of the direct sum on the same device.
struct Costs {
    double start;
    double point;
    double node;
    double atom;
    double near_pair;
};

// Fitted on an H100 and on an EPYC.
constexpr Costs gpu_costs{2e8, 15, 250, 3000, 2.3};
constexpr Costs cpu_costs{3e7, 50, 1050, 4000, 5.5};

/// The near field is summed for boxes of so many points at a time.
constexpr int tile_width = 8;
constexpr int tile_height = 4;
constexpr int tile_depth = 4;

/// The finest lattice of the quickest summation that stays within the bound. Empty if the direct
/// sum is quicker. Atoms outside the grid are summed directly either way.
inline std::optional<Lattice> quickest_lattice(const Costs& costs, int atom_count, int grid_size,
                                               int atoms_outside = 0) {
    constexpr int least_size = 16;
    constexpr int most_size = 320; // It takes up to 4 GB.
    const double points = std::pow(grid_size, 3);
    double least = points * atom_count;
    std::optional<Lattice> quickest;
    for (int size = least_size; size <= most_size; size += 8) {
        const Lattice lattice = lattice_of_size(size, grid_size);
        // About the points of all tiles that an atom's cut-off reaches.
        const double reached =
            std::fmin(points, 4 * M_PI / 3 * std::pow(cutoff * lattice.step + 3.1, 3));
        const double cost = costs.start + costs.point * points +
                            costs.node * static_cast<double>(lattice.nodes()) +
                            costs.atom * atom_count +
                            costs.near_pair * (reached * atom_count + points * atoms_outside);
        if (cost < least && is_accurate(lattice, atom_count, grid_size)) {
            least = cost;
            quickest = lattice;
        }
    }
    return quickest;
}

} // namespace espgrade::multilevel
