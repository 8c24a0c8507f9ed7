// The large cases on a device that stands in for a GPU, and is fast enough for some of them.
#pragma once

#include "harness/judge/outcome.hpp"

namespace espgrade {

/// Whether the processor can be expected to solve the case in seconds, which it has to do twice.
bool is_affordable(const Case& test_case);

/// Adds the faults in those of `cases` that it has time for, and a remark that names the others.
void check_affordable_cases(const JudgeContext& context, const Module& module,
                            std::span<const Case> cases, Outcome& outcome);

} // namespace espgrade
