// Without a GPU, Triton's interpreter or Numba's simulator runs a solution in Python. Both are
// about a thousand times slower than our emulator, so they get only the cases that they have time
// for.
#pragma once

#include "harness/judge/outcome.hpp"

namespace espgrade {

inline bool is_simulated(const JudgeContext& context, const Module& module) {
    return module.python && !context.platform.backend->is_timed();
}

/// Checks the smallest of `cases` first, for a few seconds. A remark names the cases that were left
/// out.
Outcome check_on_simulator(const JudgeContext& context, const Module& module,
                           std::span<const Case> cases);

} // namespace espgrade
