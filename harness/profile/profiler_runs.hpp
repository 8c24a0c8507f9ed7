// Runs a solution once more for its profile, in the sandbox like any other call. The caller needs
// the device to itself. A run that fails is never a fault: it only leaves something unmeasured.
#pragma once

#include "harness/judge/outcome.hpp"
#include "harness/profile/evidence.hpp"

namespace espgrade {

struct TracedCall {
    std::optional<Timeline> timeline;
    std::string text{}; ///< As the worker has written it.
    CallRecord record{};
    std::string trouble{}; ///< Why there is no timeline. It completes "..., as ".
    /// The machine code of the launched kernels, if libraries of Python have compiled them.
    Words cubins{};
};

TracedCall trace_call(const JudgeContext& context, const Module& build, const Problem& problem);

struct CountedCall {
    std::map<std::string, Counters> kernels; ///< By their mangled names.
    std::string log{};                       ///< As ncu has written it.
    std::string report{};                    ///< For Nsight Compute's own viewer.
    std::string trouble{}; ///< Why there are no counters. It completes "..., as ".
};

/// Counts a long launch of each of the timeline's costliest kernels, or else the first few
/// launches.
CountedCall count_call(const JudgeContext& context, const Module& build, const Sources& sources,
                       const Problem& problem, const std::optional<Timeline>& timeline);

/// What nvdisasm lists of the machine code. Empty without that tool.
std::string disassemble(const Platform& platform, const std::string& cubin);

} // namespace espgrade
