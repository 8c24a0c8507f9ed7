// Kernels that go through memory vary from call to call, and only more calls settle their speed.
#pragma once

#include "harness/support/clock.hpp"
#include "leaderboard/records/timing.hpp"
#include "leaderboard/rubric/rubric.hpp"

#include <span>

namespace espgrade {

struct ExtraAllowance {
    /// The time for all unsteady entrants together. Those whose rank is still in doubt get as much
    /// again.
    Seconds time;
    /// For each case in one process.
    int most_calls = 0;
};

/// For each entrant, the calls per case in the next extra round; all 0 if none is needed. Every
/// timing must have samples.
std::vector<int> plan_extra_calls(std::span<const Timing> entrants, const Rubric& rubric,
                                  const ExtraAllowance& allowance, Seconds spent);

} // namespace espgrade
