// What can be said about speed without a GPU. It is all facts, as estimates err by up to a half.
#pragma once

#include "harness/judge/outcome.hpp"

namespace espgrade {

/// The timed kernel's registers and occupancy where nvcc has counted them, and at most three hints.
/// `launches` are those of the first timed case.
void add_emulated_hints(const JudgeContext& context, const Module& module, const Case& traced,
                        const CallRecord& launches, Outcome& outcome);

} // namespace espgrade
