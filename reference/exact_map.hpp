#pragma once

#include "reference/error_bound.hpp"
#include "reference/problem.hpp"

#include <span>
#include <vector>

namespace espgrade {

/// What is accepted at each point of a grid.
using ExpectedMap = std::vector<Interval>;

/// The CPU reference, in double precision on all cores.
ExpectedMap exact_map(const Problem& problem);

/// The same for the given grid indices alone, in their order.
std::vector<Interval> exact_points(const Problem& problem, std::span<const std::size_t> indices);

} // namespace espgrade
