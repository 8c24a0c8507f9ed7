#include "reference/coulomb/map/molecule.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <set>

namespace espgrade {
namespace {

// The assignment promises 0.01 spacings between any atom and any point; this leaves a margin.
constexpr double least_clearance = 0.015;
constexpr double anchor_clearance = 0.02;
constexpr std::array axes{&sAtom::x, &sAtom::y, &sAtom::z};

/// The distance to the nearest point, in spacings.
double clearance(const sAtom& atom, const Grid& grid) {
    const auto offset = [&](double coordinate) {
        return std::remainder(coordinate / grid.spacing, 1.0);
    };
    return std::hypot(offset(atom.x), offset(atom.y), offset(atom.z));
}

sAtom random_atom(const Grid& grid, Charges charges, Random& random) {
    const double extent = std::max(grid.size - 1, 1) * double{grid.spacing};
    sAtom atom{};
    do {
        for (const auto axis : axes) {
            atom.*axis = static_cast<float>(random.between(0, extent));
        }
    } while (clearance(atom, grid) < least_clearance);

    atom.w = static_cast<float>(random.between(0.1, 1));
    if (charges == Charges::negative || (charges == Charges::mixed && random.below(2) == 0)) {
        atom.w = -atom.w;
    }
    return atom;
}

void anchor_at(sAtom& atom, GridPoint point, const Grid& grid) {
    const auto beside = [&](int index) {
        const double inward = index > 0 ? -1 : 1;
        return static_cast<float>((index + inward * anchor_clearance / std::numbers::sqrt3) *
                                  grid.spacing);
    };
    atom = {beside(point.x), beside(point.y), beside(point.z), std::copysign(1.0F, atom.w)};
}

/// Among many atoms a lost one can hide under the bound. Those that loops lose most often are
/// therefore put right beside a point, where each outweighs the rounding of all the others.
void anchor_easily_lost(MapProblem& problem, Random& random) {
    const std::size_t count = problem.atoms.size();
    const std::set<std::size_t> easily_lost{0, count - 1, 4095, 4096, 4097, 65535, 65536, 65537};
    std::set<std::size_t> taken;
    for (const std::size_t atom : easily_lost) {
        if (atom >= count) {
            continue;
        }
        // Two opposite charges beside one point would cancel, so points are shared only in need.
        std::size_t point = random.below(problem.grid.points());
        while (taken.contains(point) && taken.size() < problem.grid.points()) {
            point = (point + 1) % problem.grid.points();
        }
        taken.insert(point);
        anchor_at(problem.atoms[atom], problem.grid.point_at(point), problem.grid);
    }
}

} // namespace

std::vector<sAtom> random_molecule(int atom_count, Grid grid, Charges charges, Random& random) {
    MapProblem problem{std::vector<sAtom>(atom_count), grid};
    std::ranges::generate(problem.atoms, [&] { return random_atom(grid, charges, random); });
    // A few atoms cannot hide, and anchoring them all would make the map predictable.
    if (atom_count > 16) {
        anchor_easily_lost(problem, random);
    }
    return std::move(problem.atoms);
}

MapProblem centred_in_grid(std::vector<sAtom> atoms, int grid_size) {
    constexpr double margin = 1.05;
    constexpr double least_extent = 4;

    std::array<double, axes.size()> middle{};
    double extent = least_extent;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const auto [low, high] = std::ranges::minmax(atoms, {}, axes[i]);
        middle[i] = (double{low.*axes[i]} + high.*axes[i]) / 2;
        extent = std::max(extent, margin * (double{high.*axes[i]} - low.*axes[i]));
    }

    const Grid grid{grid_size, static_cast<float>(extent / std::max(grid_size - 1, 1))};
    for (sAtom& atom : atoms) {
        for (std::size_t i = 0; i < axes.size(); ++i) {
            atom.*axes[i] = static_cast<float>(atom.*axes[i] - middle[i] + extent / 2);
        }
        while (clearance(atom, grid) < least_clearance) {
            atom.x += static_cast<float>(anchor_clearance) * grid.spacing;
        }
    }
    return {std::move(atoms), grid};
}

} // namespace espgrade
