// When a timing may end before it has had all the calls and processes that the course allows.
#pragma once

#include "harness/compile/module.hpp"

namespace espgrade {

/// The course's share, or 0 for code whose calls are known to agree by chance.
double steady_share_for(const Module& module, const TimingPlan& plan);

/// Whether each case has several samples, and the speed's standard error is below `share`. Only
/// single calls by the card's clock can be steady: other times may agree within a process, and yet
/// differ in the next.
bool is_steady(const Timing& timing, double share);

/// Whether these samples of one case suffice. Three calls have to agree, of which the warm-up,
/// which is no sample, may be one.
bool has_enough_calls(Timing samples, const Sample& warm_up, double share);

/// Whether code that has had so many rounds of timing, at least one, gets a process in the next.
bool needs_process(const Timing& timing, int rounds, double yardstick_speed, double steady_share);

} // namespace espgrade
