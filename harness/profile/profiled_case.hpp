// Which case a profile is made of.
#pragma once

#include "harness/timing/call_timer.hpp"

namespace espgrade {

struct ProfiledCase {
    Case wanted; ///< The timed case on which the code is furthest behind the yardstick.
    Case run;    ///< The same, or a smaller one if that would take too long.
    std::optional<double> seconds{}; ///< Of one call of the wanted case, if that was timed.
};

/// The counters take about eleven runs of a kernel, so a longer call would make the profile slow.
constexpr double longest_profiled_call = 0.11;

ProfiledCase case_to_profile(const JudgeContext& context, const Module& module,
                             const TimedRun& measured);

} // namespace espgrade
