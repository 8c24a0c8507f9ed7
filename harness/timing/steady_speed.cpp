#include "harness/timing/steady_speed.hpp"

#include <algorithm>

namespace espgrade {

double steady_share_for(const Module& module, const TimingPlan& plan) {
    return module.goes_through_memory ? 0 : plan.steady_share;
}

bool is_steady(const Timing& timing, double share) {
    const Scatter scatter = scatter_of(timing);
    return scatter.calls > 1 && scatter.standard_error < share &&
           std::ranges::all_of(
               timing,
               [](const Sample& sample) {
                   return sample.clock == ClockKind::card && sample.calls == 1;
               });
}

bool has_enough_calls(Timing samples, const Sample& warm_up, double share) {
    if (samples.size() == 2 && is_steady(samples, share)) {
        samples.push_back(warm_up);
    }
    return is_steady(samples, share);
}

bool needs_process(const Timing& timing, int rounds, double yardstick_speed, double steady_share) {
    // Slow code is far from any points, and its long calls are costly.
    if (const double share = speed_of(timing).value / yardstick_speed; share <= 1.0 / 3) {
        // No second process will confirm these calls, so they have to agree twice as well.
        return rounds == 1 && share > 0.1 && !is_steady(timing, steady_share / 2);
    }
    return rounds == 1 || !is_steady(timing, steady_share);
}

} // namespace espgrade
