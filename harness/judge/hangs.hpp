// Tells code that hangs on a large case from code that is only slow.
//
// Slow code keeps its working points, but neither ends within the limit. What tells them apart is
// smaller cases: slow code gets slower step by step, while code that hangs is quick up to some
// size.
#pragma once

#include "harness/judge/outcome.hpp"

namespace espgrade {

constexpr const char* hang_code = "hang";

/// Runs the solution on ever larger cases, up to the one that it was too slow for. Returns a
/// time_limit only for a clear hang: it is stopped again, though the step before was far quicker
/// than any slow code could be. The caller has the device to itself.
std::optional<Fault> hang_on(const JudgeContext& context, const Sources& sources,
                             const Module& module, const Case& too_slow);

} // namespace espgrade
