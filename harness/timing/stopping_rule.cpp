#include "harness/timing/stopping_rule.hpp"

#include <cmath>
#include <set>

namespace espgrade {
namespace {

/// How far the speed may be off, as a share of it. It is infinite with fewer than two processes.
double error_of(const Timing& timing, Seconds known_scatter) {
    const int processes = processes_in(timing);
    if (processes < 2) {
        return INFINITY;
    }
    // A few processes often agree by chance, so two count as three times as uncertain as they look,
    // and three as twice.
    const double seen = standard_error_of(timing) * (processes + 1) / (processes - 1);
    double seconds = 0;
    for (const Sample& sample : timing) {
        seconds += sample.seconds / static_cast<double>(timing.size());
    }
    return std::max(seen, known_scatter.count() / seconds / std::sqrt(processes));
}

} // namespace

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

Seconds scatter_of_yardstick(const std::map<std::string, std::vector<double>>& seconds_by_case) {
    // Only neighbours are compared, so that a slow drift of the machine does not count.
    double squares = 0;
    int steps = 0;
    for (const auto& [name, seconds] : seconds_by_case) {
        for (std::size_t i = 1; i < seconds.size(); ++i, ++steps) {
            squares += std::pow(seconds[i] - seconds[i - 1], 2);
        }
    }
    return std::max(launch_scatter, Seconds(std::sqrt(squares / 2 / std::max(steps, 1))));
}

bool is_settled(const Timing& timing, const StoppingRule& rule) {
    Seconds spent{0};
    for (const Sample& sample : timing) {
        spent += Seconds(sample.seconds * sample.calls);
    }
    return rule.is_met(processes_in(timing), error_of(timing, rule.known_scatter), spent);
}

} // namespace espgrade
