#include "leaderboard/records/timing.hpp"

#include <cmath>
#include <map>
#include <numeric>

namespace espgrade {
namespace {

struct CaseTimes {
    double evaluations = 0;
    std::vector<double> seconds;
};

std::map<std::string_view, CaseTimes> by_case(const Timing& timing) {
    std::map<std::string_view, CaseTimes> cases;
    for (const Sample& sample : timing) {
        CaseTimes& times = cases[sample.case_name];
        times.evaluations = sample.evaluations;
        times.seconds.push_back(sample.seconds);
    }
    return cases;
}

std::map<int, Timing> processes_of(const Timing& timing) {
    std::map<int, Timing> processes;
    for (const Sample& sample : timing) {
        processes[sample.process].push_back(sample);
    }
    return processes;
}

/// Keeps only the quickest of a process's bursts of each case, by the card's clock. A burst is a
/// mean already, and what sets one apart is a delay at its start or end, which is never negative.
Timing without_delayed_bursts(const Timing& timing) {
    Timing kept;
    for (const Sample& sample : timing) {
        const bool follows_own_kind = !kept.empty() && kept.back().process == sample.process &&
                                      kept.back().case_name == sample.case_name;
        if (!follows_own_kind || sample.clock != ClockKind::card || sample.calls == 1) {
            kept.push_back(sample);
        } else if (sample.seconds < kept.back().seconds) {
            kept.back() = sample;
        }
    }
    return kept;
}

double mean(const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// Pulls outliers in, so that a mean withstands disturbed calls much as a median does. A median
/// itself needs more calls, and jumps about when a kernel's calls fall into two clusters.
std::vector<double> clipped(std::vector<double> seconds) {
    constexpr double deviations = 3;
    // A few calls can agree by chance, which must not hide how far the others scatter.
    constexpr double least_share = 0.005;
    const double middle = median(seconds);
    std::vector<double> distances(seconds.size());
    std::ranges::transform(seconds, distances.begin(),
                           [&](double time) { return std::abs(time - middle); });
    const double reach = std::max(deviations * median(distances), least_share * middle);
    for (double& time : seconds) {
        time = std::clamp(time, middle - reach, middle + reach);
    }
    return seconds;
}

double typical(const std::vector<double>& seconds) { return mean(clipped(seconds)); }

/// `pick` makes one time of a case's times.
template <class Pick> double value(const Timing& timing, Pick pick) {
    double evaluations = 0;
    double seconds = 0;
    for (const auto& [name, times] : by_case(timing)) {
        evaluations += times.evaluations;
        seconds += pick(times.seconds);
    }
    return evaluations / seconds / 1e9;
}

/// The standard error if each process is one measurement. Where its memory happens to lie can make
/// all of a process's calls slower, which more calls in it do not show.
double error_between_processes(const Timing& timing) {
    std::map<std::string_view, double> usual;
    for (const auto& [name, times] : by_case(timing)) {
        usual[name] = typical(times.seconds);
    }
    const std::map<int, Timing> processes = processes_of(timing);
    double squares = 0;
    for (const auto& [process, samples] : processes) {
        double own = 0;
        double expected = 0;
        for (const auto& [name, times] : by_case(samples)) {
            own += typical(times.seconds);
            expected += usual[name];
        }
        squares += static_cast<double>(samples.size()) * std::pow(own / expected - 1, 2);
    }
    const std::size_t others = std::max<std::size_t>(processes.size() - 1, 1);
    return std::sqrt(squares / static_cast<double>(others * timing.size()));
}

} // namespace

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Speed speed_of(const Timing& all_samples) {
    const Timing timing = without_delayed_bursts(all_samples);
    const std::map<int, Timing> by_process = processes_of(timing);
    std::vector<double> extremes;
    if (by_process.size() == 1) {
        extremes = {value(all_samples, std::ranges::min), value(all_samples, std::ranges::max)};
    }
    std::size_t most_calls = 0;
    for (const auto& [process, samples] : by_process) {
        most_calls = std::max(most_calls, samples.size());
    }
    const double speed = value(timing, typical);
    for (const auto& [process, samples] : by_process) {
        // A process of a few calls strays further, but also counts for less in the speed.
        const double weight =
            std::sqrt(static_cast<double>(samples.size()) / static_cast<double>(most_calls));
        extremes.push_back(std::lerp(speed, value(samples, typical), weight));
    }
    const auto [slowest, fastest] = std::ranges::minmax(extremes);
    return {speed, (fastest - slowest) / 2 / speed};
}

double standard_error_of(const Timing& all_samples) {
    const Timing timing = without_delayed_bursts(all_samples);
    double variance = 0;
    double call_seconds = 0;
    for (const auto& [name, times] : by_case(timing)) {
        const std::vector<double> seconds = clipped(times.seconds);
        const auto count = static_cast<double>(seconds.size());
        const double centre = mean(seconds);
        for (const double time : seconds) {
            variance += (time - centre) * (time - centre) / std::max(count - 1, 1.0) / count;
        }
        call_seconds += centre;
    }
    return std::max(std::sqrt(variance) / call_seconds, error_between_processes(timing));
}

std::vector<CaseTime> times_by_case(const Timing& all_samples) {
    const Timing timing = without_delayed_bursts(all_samples);
    std::vector<CaseTime> cases;
    for (const auto& [name, times] : by_case(timing)) {
        cases.push_back({std::string(name), times.evaluations / 1e9, typical(times.seconds)});
    }
    return cases;
}

} // namespace espgrade
