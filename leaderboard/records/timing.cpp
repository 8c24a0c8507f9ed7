#include "leaderboard/records/timing.hpp"

#include <algorithm>
#include <map>
#include <string_view>

namespace espgrade {
namespace {

/// `pick` makes one time of a case's times.
template <class Pick> double gevals_per_second(const Timing& timing, Pick pick) {
    std::map<std::string_view, std::vector<double>> times;
    double evaluations = 0;
    for (const Sample& sample : timing) {
        evaluations += times.contains(sample.case_name) ? 0 : sample.evaluations;
        times[sample.case_name].push_back(sample.seconds);
    }
    double seconds = 0;
    for (const auto& [name, case_times] : times) {
        seconds += pick(case_times);
    }
    return evaluations / seconds / 1e9;
}

} // namespace

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Speed speed_of(const Timing& timing) {
    std::map<int, Timing> by_process;
    for (const Sample& sample : timing) {
        by_process[sample.process].push_back(sample);
    }
    std::vector<double> extremes;
    if (by_process.size() == 1) {
        extremes = {gevals_per_second(timing, std::ranges::min),
                    gevals_per_second(timing, std::ranges::max)};
    }
    for (const auto& [process, samples] : by_process) {
        extremes.push_back(gevals_per_second(samples, median));
    }
    const double speed = gevals_per_second(timing, median);
    const auto [slowest, fastest] = std::ranges::minmax(extremes);
    return {speed, (fastest - slowest) / 2 / speed};
}

} // namespace espgrade
