#pragma once

#include "reference/cases.hpp"
#include "reference/exact_map.hpp"

#include <memory>

namespace espgrade {

/// One call's input, with what is accepted as its answer.
struct SolvedProblem {
    Case recipe;
    Problem problem;
    ExpectedMap expected;
};

using SharedProblem = std::shared_ptr<const SolvedProblem>;

} // namespace espgrade
