// The explain stage: says why a map is wrong.
#pragma once

#include "harness/judge/outcome.hpp"

namespace espgrade {

/// Turns the outcome's wrong maps into its fault, unless it has a deeper one. This runs the module
/// again, to see whether the wrong map repeats.
Outcome explain(const JudgeContext& context, const Module& module, Outcome outcome);

/// Gives the map that a fresh process returns, or an empty one if it returns none.
using Rerun = std::function<std::vector<float>(const SolvedProblem&)>;

/// A wrong_answer with the facts, a slice and the likely cause. `failures` is not empty.
Fault diagnose_wrong_maps(std::vector<WrongMap> failures, std::string_view source_name,
                          const Rerun& rerun);

} // namespace espgrade
