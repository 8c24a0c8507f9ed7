// On the emulator, the large cases are too much for the kernels, but not for the host code.
#pragma once

#include "harness/judge/outcome.hpp"

namespace espgrade {

/// Holds the launches of these cases to a GPU's limits. The outcome also gets what the
/// first timed case launched, as far as that was seen.
void check_large_launches(const JudgeContext& context, const Module& module,
                          std::span<const Case> cases, Outcome& outcome);

} // namespace espgrade
