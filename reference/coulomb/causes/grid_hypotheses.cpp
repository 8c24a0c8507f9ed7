// Hypotheses about where points lie, and where they were stored.
#include "reference/coulomb/causes/hypotheses.hpp"

#include <fmt/core.h>

#include <cmath>

namespace espgrade {
namespace {

constexpr std::array grid_axes{&GridPoint::x, &GridPoint::y, &GridPoint::z};
constexpr std::string_view axis_names = "xyz";

/// Whether the student's slice `z` is the sum of these slices of the right map.
bool slice_holds(const MapSample& sample, int z, std::initializer_list<int> sources) {
    const Grid& grid = sample.problem.grid;
    if (std::ranges::any_of(sources, [&](int from) { return from < 0 || from >= grid.size; })) {
        return false;
    }
    for (std::size_t column = 0; column < grid.index_of({.z = 1}); ++column) {
        MapSample::Prediction sum{0, 0};
        for (const int from : sources) {
            const auto part = sample.expected_at(grid.index_of({.z = from}) + column);
            sum = {sum.value + part.value, sum.tolerance + part.tolerance};
        }
        const float got = sample.wrong.map[grid.index_of({.z = z}) + column];
        if (!std::isfinite(got) || std::abs(got - sum.value) > sum.tolerance) {
            return false;
        }
    }
    return true;
}

} // namespace

std::optional<Cause> points_unwritten(const MapSample& sample) {
    const Grid& grid = sample.problem.grid;
    GridPoint first{grid.size, grid.size, grid.size};
    GridPoint last;
    std::size_t written = 0;
    for (std::size_t index = 0; index < grid.points(); ++index) {
        const float value = sample.wrong.map[index];
        if (value == 0) {
            continue;
        }
        if (!sample.wrong.expected[index].contains(value)) {
            return std::nullopt;
        }
        ++written;
        const GridPoint point = grid.point_at(index);
        for (const auto axis : grid_axes) {
            first.*axis = std::min(first.*axis, point.*axis);
            last.*axis = std::max(last.*axis, point.*axis);
        }
    }
    const std::string& name = sample.wrong.case_name;
    const auto span = [&](auto axis) { return last.*axis - first.*axis + 1.0; };
    const double box = span(&GridPoint::x) * span(&GridPoint::y) * span(&GridPoint::z);
    if (box != static_cast<double>(written)) {
        return Cause{"points_unwritten",
                     fmt::format("Likely some points are never written: in case {}, the wrong "
                                 "ones are all still zero.",
                                 name)};
    }
    return Cause{
        "edge_unwritten",
        fmt::format("Likely an edge of the grid is never written: case {} is right for x "
                    "{}–{}, y {}–{}, z {}–{} of its {}³, and still zero beyond. {}",
                    name, first.x, last.x, first.y, last.y, first.z, last.z, grid.size,
                    first.x + first.y + first.z > 0
                        ? "Does a loop or an index start too late?"
                        : "Is a count of blocks or steps rounded down, or is a bound too small?")};
}

std::optional<Cause> axes_swapped(const MapSample& sample) {
    const Grid& grid = sample.problem.grid;
    std::array<std::size_t, 3> order{0, 1, 2};
    while (std::ranges::next_permutation(order).found) {
        const bool fits = sample.follows([&](std::size_t index) {
            const GridPoint at = grid.point_at(index);
            return sample.expected_at(grid.index_of(
                {at.*grid_axes[order[0]], at.*grid_axes[order[1]], at.*grid_axes[order[2]]}));
        });
        if (fits) {
            return Cause{"axes_swapped",
                         fmt::format("Likely axes are swapped: the place of (x, y, z) holds the "
                                     "value of ({}, {}, {}). A point belongs in "
                                     "grid[z*gSize*gSize + y*gSize + x].",
                                     axis_names[order[0]], axis_names[order[1]],
                                     axis_names[order[2]])};
        }
    }
    return std::nullopt;
}

std::optional<Cause> grid_moved(const MapSample& sample) {
    for (const float steps : {1.0F, -1.0F, 0.5F}) {
        for (const std::string_view along : {"z", "y", "x", "x, y and z"}) {
            MapProblem moved = sample.problem;
            const auto shift = [&](std::string_view axis) {
                return along.find(axis) != along.npos ? steps * moved.grid.spacing : 0;
            };
            const sAtom by{shift("x"), shift("y"), shift("z"), 0};
            for (sAtom& atom : moved.atoms) {
                atom = {atom.x - by.x, atom.y - by.y, atom.z - by.z, atom.w};
            }
            if (sample.answers(moved)) {
                return Cause{"shifted",
                             fmt::format("Likely the grid is shifted: each point holds the value "
                                         "from {:+g} spacings along {}. Point (0, 0, 0) lies at "
                                         "the origin.",
                                         steps, along)};
            }
        }
    }
    return std::nullopt;
}

std::optional<Cause> slices_misplaced(const MapSample& sample) {
    std::optional<int> first_misplaced;
    for (int z = 0; z < sample.problem.grid.size; ++z) {
        if (slice_holds(sample, z, {z}) || slice_holds(sample, z, {})) {
            continue;
        }
        if (!slice_holds(sample, z, {z + 1}) && !slice_holds(sample, z, {z - 1}) &&
            !slice_holds(sample, z, {z, z + 1}) && !slice_holds(sample, z, {z, z - 1})) {
            return std::nullopt;
        }
        first_misplaced = first_misplaced.value_or(z);
    }
    if (!first_misplaced) {
        return std::nullopt;
    }
    return Cause{"slices_shifted",
                 fmt::format("Likely slices are shifted: in case {}, slice {} holds its "
                             "neighbour's values. An index computed from a coordinate, such as "
                             "int(z / gs), can be one too low.",
                             sample.wrong.case_name, *first_misplaced)};
}

std::optional<Cause> spacing_ignored(const MapSample& sample) {
    if (!sample.answers({sample.problem.atoms, {sample.problem.grid.size, 1}})) {
        return std::nullopt;
    }
    return Cause{"spacing_ignored", "Likely the spacing is ignored: the map is the right one for "
                                    "gs = 1. Point (x, y, z) lies at (x·gs, y·gs, z·gs)."};
}

} // namespace espgrade
