// The one rule that says when a measurement has enough samples. It decides how many bursts a
// process times of each case, and in how many processes an entrant is timed.
#pragma once

#include "harness/course/assignment.hpp"
#include "leaderboard/records/timing.hpp"

namespace espgrade {

struct StoppingRule {
    int least_samples = 1;
    int most_samples = least_samples;
    double error_goal = 0; ///< As a share of the speed.
    /// For the timed calls together. Slow code reaches it early, and is seldom unsteady.
    Seconds time_cap = Seconds::max();

    [[nodiscard]] bool is_met(int samples, double error, Seconds spent) const {
        return spent >= time_cap || samples >= most_samples ||
               (samples >= least_samples && error <= error_goal);
    }
};

/// The rule for each of so many entrants of an interleaved timing. A sample is a process.
StoppingRule rule_for_entrants(const TimingPlan& plan, std::size_t entrants);

int processes_in(const Timing& timing);

/// How far the speed may be off, as a share of it. It is infinite with fewer than two processes.
double error_of(const Timing& timing);

/// Whether an entrant with this timing needs no further process.
bool is_settled(const Timing& timing, const StoppingRule& rule);

} // namespace espgrade
