// The explain stage: says why an answer is wrong.
#pragma once

#include "harness/judge/outcome.hpp"

namespace espgrade {

/// Of the flag which says that the task's own likely_cause has failed.
constexpr const char* failed_cause_code = "likely_cause_failed";

/// Turns the outcome's wrong answers into its fault, unless it has a deeper one. This runs the
/// module again, to see whether the wrong answer repeats.
Outcome explain(const JudgeContext& context, const Module& module, Outcome outcome);

} // namespace espgrade
