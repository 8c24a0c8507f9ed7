#include "reference/coulomb/map/exact_map.hpp"

#include "reference/coulomb/map/vectorised.hpp"
#include "reference/task.hpp"

#include <algorithm>
#include <array>
#include <functional>

namespace espgrade {
namespace {

constexpr std::size_t tile_points = 32;

/// Points side by side, so that the loop over them becomes vector instructions.
struct Tile {
    using Row = std::array<double, tile_points>;
    Row x, y, z;
    Row potential, magnitude, gradient;
};

ESPGRADE_VECTORISED void sum_atoms(std::span<const sAtom> atoms, Tile& tile) {
    for (const sAtom atom : atoms) {
        const double charge = atom.w;
        const double strength = std::abs(charge);
        for (std::size_t i = 0; i < tile_points; ++i) {
            const double dx = tile.x[i] - atom.x;
            const double dy = tile.y[i] - atom.y;
            const double dz = tile.z[i] - atom.z;
            const double inverse = 1 / std::sqrt(dx * dx + dy * dy + dz * dz);
            tile.potential[i] += charge * inverse;
            tile.magnitude[i] += strength * inverse;
            tile.gradient[i] += strength * inverse * inverse;
        }
    }
}

using IndexOf = std::function<std::size_t(std::size_t)>;

void solve_tile(const MapProblem& problem, const IndexOf& index_of, std::size_t first,
                std::span<Interval<float>> results) {
    const double spacing = problem.grid.spacing;
    const std::size_t count = std::min(tile_points, results.size() - first);
    Tile tile{};
    for (std::size_t i = 0; i < count; ++i) {
        const GridPoint point = problem.grid.point_at(index_of(first + i));
        tile.x[i] = point.x * spacing;
        tile.y[i] = point.y * spacing;
        tile.z[i] = point.z * spacing;
    }
    sum_atoms(problem.atoms, tile);
    for (std::size_t i = 0; i < count; ++i) {
        const PointSums sums{tile.potential[i], tile.magnitude[i], tile.gradient[i]};
        const double bound =
            error_bound(sums, static_cast<int>(problem.atoms.size()), problem.grid.size, spacing);
        results[first + i] = accepted_interval<float>(sums.potential, bound);
    }
}

std::vector<Interval<float>> solve(const MapProblem& problem, std::size_t count,
                                   const IndexOf& index_of) {
    std::vector<Interval<float>> results(count);
    parallel_for((count + tile_points - 1) / tile_points,
                 static_cast<double>(tile_points * problem.atoms.size()), [&](std::size_t tile) {
                     solve_tile(problem, index_of, tile * tile_points, results);
                 });
    return results;
}

} // namespace

ExpectedMap exact_map(const MapProblem& problem) {
    return solve(problem, problem.grid.points(), std::identity{});
}

std::vector<Interval<float>> exact_points(const MapProblem& problem,
                                          std::span<const std::size_t> indices) {
    return solve(problem, indices.size(), [&](std::size_t i) { return indices[i]; });
}

} // namespace espgrade
