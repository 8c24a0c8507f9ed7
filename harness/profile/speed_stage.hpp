// The last stage of a job: why an accepted solution is not faster. It comes after the timing, and
// changes neither the verdict nor the speed.
//
//   gathering, profiler_runs, wastes ──▶ SpeedEvidence ──▶ leads ──▶ advice ──▶ hints
//                                             └──▶ presentation ──▶ Profile
#pragma once

#include "harness/profile/evidence.hpp"
#include "harness/timing/call_timer.hpp"
#include "harness/timing/quiet_device.hpp"

namespace espgrade {

struct SpeedStage {
    const JudgeContext& context;
    const Sources& sources;
    const Module& module;
    double yardstick_speed = 0; ///< 0 if it is not known.
};

/// Adds hints to the outcome's remarks, from what the check has seen. It runs nothing.
void add_hints(const SpeedStage& stage, TimedRun& measured);

/// Runs the solution again on public inputs, with all the tools that this machine has. The hints
/// then follow from what those measure. `lock_device` gets the device to oneself.
Profile make_profile(const SpeedStage& stage, TimedRun& measured,
                     const std::function<DeviceLock()>& lock_device);

} // namespace espgrade
