#pragma once

#include "reference/exact_map.hpp"

#include <cstdint>
#include <optional>
#include <span>

namespace espgrade {

struct Mismatch {
    std::size_t wrong_points = 0;
    std::size_t worst_index = 0;
    /// The corners of the box that holds all wrong points.
    GridPoint first;
    GridPoint last;
};

/// The error as a multiple of what is allowed; infinite for a value that is not finite.
double error_ratio(float value, Interval accepted);

/// Checks every point. Empty when the map is right.
std::optional<Mismatch> compare(std::span<const float> map, const ExpectedMap& expected,
                                const Grid& grid);

/// Holds another reference's map to the CPU reference, at the corners and at points drawn from
/// `seed`. Gives the index of a point where they disagree.
std::optional<std::size_t> cross_check(const Problem& problem, const ExpectedMap& other,
                                       std::uint64_t seed);

} // namespace espgrade
