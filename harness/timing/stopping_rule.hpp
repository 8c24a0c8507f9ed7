// The one rule that says when a measurement has enough samples. It decides how many bursts a
// process times of each case, and in how many processes an entrant is timed.
#pragma once

#include "harness/course/assignment.hpp"
#include "leaderboard/records/timing.hpp"

#include <map>

namespace espgrade {

struct StoppingRule {
    int least_samples = 1;
    int most_samples = least_samples;
    double error_goal = 0; ///< As a share of the speed.
    /// For the timed calls together. Slow code reaches it early, and is seldom unsteady.
    Seconds time_cap = Seconds::max();
    /// How much a call is known to vary between processes, even if an entrant's own few agree.
    Seconds known_scatter = launch_scatter;

    [[nodiscard]] bool is_met(int samples, double error, Seconds spent) const {
        return spent >= time_cap || samples >= most_samples ||
               (samples >= least_samples && error <= error_goal);
    }
};

/// The rule for each of so many entrants of an interleaved timing. A sample is a process.
StoppingRule rule_for_entrants(const TimingPlan& plan, std::size_t entrants);

int processes_in(const Timing& timing);

/// How much the yardstick's calls vary between processes, given the seconds of each process by
/// case. Whatever makes them vary, such as where a graph lies in memory, meets the entrants too.
Seconds scatter_of_yardstick(const std::map<std::string, std::vector<double>>& seconds_by_case);

/// Whether an entrant with this timing needs no further process.
bool is_settled(const Timing& timing, const StoppingRule& rule);

} // namespace espgrade
