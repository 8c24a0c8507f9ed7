// When a timing may end before it has had all the calls and processes that the course allows.
#pragma once

#include "leaderboard/records/timing.hpp"

namespace espgrade {

/// Whether each case has several samples, and the speed's standard error is below `share`. Only
/// single calls by the card's clock can be steady: other times may agree within a process, and yet
/// differ in the next.
bool is_steady(const Timing& timing, double share);

/// Whether code that has been timed in so many processes, at least one, gets another.
bool needs_process(const Timing& timing, int processes, double yardstick_speed,
                   double steady_share);

} // namespace espgrade
