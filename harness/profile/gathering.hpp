// Gathers the evidence about a solution's speed.
#pragma once

#include "harness/profile/evidence.hpp"
#include "harness/timing/call_timer.hpp"

namespace espgrade {

/// What the check has seen anyway: the largest launch, the compiled code, and on the emulator the
/// accesses. It runs nothing.
SpeedEvidence evidence_from_check(const JudgeContext& context, const Sources& sources,
                                  const Module& module, const TimedRun& measured,
                                  const Case& test_case);

/// What the tools of a profile have given. Each part may be missing.
struct ToolOutput {
    std::optional<Timeline> timeline{};
    std::map<std::string, Counters> counters{};
    std::string listing{}; ///< nvdisasm's.
};

/// Makes the evidence's kernels those of the timeline, and works out the cost of their lines. The
/// wastes have to be there already.
void add_tool_output(ToolOutput output, SpeedEvidence& evidence);

} // namespace espgrade
