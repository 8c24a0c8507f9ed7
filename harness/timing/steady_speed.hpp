// Decides whether a timing may end before it has had all the calls and processes that the course
// allows.
#pragma once

#include "harness/compile/module.hpp"

namespace espgrade {

/// The course's `steady` share. It is 0 for code whose calls take one of two times, as those can
/// agree by chance.
double steady_share_for(const Module& module, const TimingPlan& plan);

/// Whether each case has several samples, and the speed's standard error is below `share`. Only
/// single calls by the card's clock can be steady: other times may agree within a process, and yet
/// differ in the next.
bool is_steady(const Timing& timing, double share);

/// Whether these samples of one case suffice. Three calls have to agree. The warm-up may be one of
/// them, although it is no sample.
bool has_enough_calls(Timing samples, const Sample& warm_up, double share);

/// Whether code needs another process, after it has been timed in `rounds` rounds (at least one).
bool needs_process(const Timing& timing, int rounds, double yardstick_speed, double steady_share);

} // namespace espgrade
