#pragma once

#include "reference/coulomb/map/error_bound.hpp"
#include "reference/coulomb/map/grid.hpp"

#include <span>
#include <vector>

namespace espgrade {

/// What is accepted at each point of a grid.
using ExpectedMap = std::vector<Interval<float>>;

/// The CPU reference, in double precision on all cores.
ExpectedMap exact_map(const MapProblem& problem);

/// The same for the given grid indices alone, in their order.
std::vector<Interval<float>> exact_points(const MapProblem& problem,
                                          std::span<const std::size_t> indices);

} // namespace espgrade
