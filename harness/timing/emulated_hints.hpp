// Notes on speed for a machine without a GPU. They state only facts, because an estimate of the
// speed can be off by half.
#pragma once

#include "harness/judge/outcome.hpp"

namespace espgrade {

/// Adds at most three hints, and the timed kernel's registers and occupancy if nvcc has counted
/// them. `launches` are those of the first timed case.
void add_emulated_hints(const JudgeContext& context, const Module& module, const Case& traced,
                        const CallRecord& launches, Outcome& outcome);

} // namespace espgrade
