#include "reference/coulomb/map/placement.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace espgrade {
namespace {

constexpr std::array coordinates{&sAtom::x, &sAtom::y, &sAtom::z};

double distance_to(const sAtom& atom, GridPoint point, const Placement& placement) {
    const auto& [x, y, z] = placement.origin;
    return std::hypot(x + point.x * placement.spacing - atom.x,
                      y + point.y * placement.spacing - atom.y,
                      z + point.z * placement.spacing - atom.z);
}

} // namespace

Placement place_grid(std::span<const sAtom> atoms, std::optional<double> spacing,
                     std::optional<int> size) {
    constexpr double margin = 10;
    constexpr double usual_spacing = 0.5;
    constexpr double beyond_any_memory = 1e6;
    std::array<double, 3> centre{};
    double width = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto along = coordinates[axis];
        const auto [least, most] = std::ranges::minmax(atoms, {}, along);
        centre[axis] = (double{least.*along} + most.*along) / 2;
        width = std::max(width, double{most.*along} - least.*along + 2 * margin);
    }
    Placement placement;
    placement.spacing = spacing.value_or(size ? width / std::max(*size - 1, 1) : usual_spacing);
    placement.size = size.value_or(
        static_cast<int>(std::min(std::ceil(width / placement.spacing) + 1, beyond_any_memory)));
    for (std::size_t axis = 0; axis < 3; ++axis) {
        placement.origin[axis] = centre[axis] - placement.spacing * (placement.size - 1) / 2;
    }
    return placement;
}

MapProblem placed_problem(std::span<const sAtom> atoms, const Placement& placement) {
    MapProblem problem{{atoms.begin(), atoms.end()},
                       {placement.size, static_cast<float>(placement.spacing)}};
    for (sAtom& atom : problem.atoms) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            float& coordinate = atom.*coordinates[axis];
            coordinate = static_cast<float>(coordinate - placement.origin[axis]);
        }
    }
    return problem;
}

void mend_points_at_atoms(std::span<const sAtom> atoms, const Placement& placement,
                          std::span<float> map) {
    // Under the 0.001 Å that PQR files state, and over what reading them as floats adds.
    constexpr double same_place = 1e-4;
    const Grid grid{placement.size};
    std::set<std::size_t> indices;
    for (const sAtom& atom : atoms) {
        const auto nearest = [&](std::size_t axis) {
            const double steps =
                (atom.*coordinates[axis] - placement.origin[axis]) / placement.spacing;
            return static_cast<int>(std::clamp(std::round(steps), 0.0, placement.size - 1.0));
        };
        const GridPoint point{nearest(0), nearest(1), nearest(2)};
        if (distance_to(atom, point, placement) < 0.01 * placement.spacing + same_place) {
            indices.insert(grid.index_of(point));
        }
    }
    for (const std::size_t index : indices) {
        double sum = 0;
        for (const sAtom& atom : atoms) {
            const double distance = distance_to(atom, grid.point_at(index), placement);
            sum += distance > same_place ? atom.w / distance : 0;
        }
        map[index] = static_cast<float>(sum);
    }
}

} // namespace espgrade
