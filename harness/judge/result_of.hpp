#pragma once

#include "harness/judge/outcome.hpp"

namespace espgrade {

/// Turns what the stages have found into a verdict, with a row for each of the assignment's cases.
Result result_of(const JudgeContext& context, Outcome outcome, Timing timing = {},
                 Language language = Language::cpp);

/// Sets the time of each case that `timing` has samples of.
void set_case_seconds(std::span<CaseResult> rows, const Timing& timing);

} // namespace espgrade
