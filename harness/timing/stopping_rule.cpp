#include "harness/timing/stopping_rule.hpp"

#include <cmath>
#include <set>

namespace espgrade {

StoppingRule rule_for_entrants(const TimingPlan& plan, std::size_t entrants) {
    constexpr int most_processes = 12;
    constexpr Seconds time_for_a_process{0.5};
    return {plan.processes, std::max(plan.processes, most_processes), plan.steady_share,
            std::max(plan.processes * time_for_a_process, plan.extra / entrants)};
}

int processes_in(const Timing& timing) {
    std::set<int> processes;
    std::ranges::transform(timing, std::inserter(processes, processes.end()), &Sample::process);
    return static_cast<int>(processes.size());
}

double error_of(const Timing& timing) {
    const int processes = processes_in(timing);
    if (processes < 2) {
        return INFINITY;
    }
    // A few processes often agree by chance, so two count as three times as uncertain as they look,
    // and three as twice. Short calls are known to differ between processes, whatever these show.
    const double seen = standard_error_of(timing) * (processes + 1) / (processes - 1);
    double seconds = 0;
    for (const Sample& sample : timing) {
        seconds += sample.seconds / static_cast<double>(timing.size());
    }
    return std::max(seen, launch_scatter.count() / seconds / std::sqrt(processes));
}

bool is_settled(const Timing& timing, const StoppingRule& rule) {
    Seconds spent{0};
    for (const Sample& sample : timing) {
        spent += Seconds(sample.seconds * sample.calls);
    }
    return rule.is_met(processes_in(timing), error_of(timing), spent);
}

} // namespace espgrade
