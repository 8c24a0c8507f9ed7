#include "harness/timing/extra_calls.hpp"

#include "leaderboard/rubric/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace espgrade {
namespace {

/// Fewer are not worth a process.
constexpr int least_calls = 2;

int calls_to_settle(const Scatter& scatter, int most_calls) {
    // A tenth of the usual tie, and a sixth of the 0.3% within which gradings should agree.
    constexpr double standard_error_goal = 0.0005;
    constexpr double least_growth = 0.25;
    const double growth = std::pow(scatter.standard_error / standard_error_goal, 2) - 1;
    const auto calls =
        static_cast<int>(std::min<double>(std::ceil(growth * scatter.calls), most_calls));
    return growth >= least_growth && calls >= least_calls ? calls : 0;
}

/// Bursts agree within a process and differ in the next, so a few processes that agree by chance
/// would make a speed look settled.
bool has_too_few_processes(const Timing& timing) {
    constexpr std::size_t enough = 6;
    std::set<int> processes;
    for (const Sample& sample : timing) {
        if (sample.calls > 1) {
            processes.insert(sample.process);
        }
    }
    return !processes.empty() && processes.size() < enough;
}

/// Marks whoever misses a tie by so little that chance may be the reason, and that tie's fastest.
std::vector<bool> ranks_in_doubt(std::span<const Timing> entrants,
                                 std::span<const Scatter> scatters, const Rubric& rubric) {
    constexpr double standard_errors = 4;
    std::vector<Speed> speeds(entrants.size());
    std::ranges::transform(entrants, speeds.begin(), speed_of);
    const Field field(rubric.bonus_rules(), speeds);
    std::map<double, std::size_t> leaders;
    for (std::size_t i = 0; i < speeds.size(); ++i) {
        if (speeds[i].value >= field.position_of(speeds[i].value).speed) {
            leaders[speeds[i].value] = i;
        }
    }
    const double tolerance = field.tolerance();
    std::vector<bool> in_doubt(speeds.size());
    for (std::size_t i = 0; i < speeds.size(); ++i) {
        const auto ahead = leaders.upper_bound(field.position_of(speeds[i].value).speed);
        if (ahead == leaders.end()) {
            continue;
        }
        const auto [lead, leader] = *ahead;
        const double miss = 1 - speeds[i].value / lead - tolerance;
        if (miss < standard_errors *
                       std::hypot(scatters[i].standard_error, scatters[leader].standard_error)) {
            in_doubt[i] = true;
            in_doubt[leader] = true;
        }
    }
    return in_doubt;
}

/// Lowers one limit for all, so that nobody's calls come at the cost of another's.
std::vector<int> cut_to_fit(std::vector<int> calls, std::span<const Scatter> scatters,
                            Seconds time_left) {
    constexpr Seconds cost_of_a_process{0.5};
    const auto cost = [&] {
        Seconds sum{0};
        for (std::size_t i = 0; i < calls.size(); ++i) {
            if (calls[i] > 0) {
                sum += cost_of_a_process + (calls[i] + 1) * Seconds(scatters[i].seconds);
            }
        }
        return sum;
    };
    for (int limit = std::ranges::max(calls); limit > 0 && cost() > time_left;) {
        limit = limit > least_calls ? limit - 1 : 0;
        for (int& count : calls) {
            count = std::min(count, limit);
        }
    }
    return calls;
}

} // namespace

std::vector<int> plan_extra_calls(std::span<const Timing> entrants, const Rubric& rubric,
                                  const ExtraAllowance& allowance, Seconds spent) {
    if (entrants.empty()) {
        return {};
    }
    std::vector<Scatter> scatters(entrants.size());
    std::ranges::transform(entrants, scatters.begin(), scatter_of);
    std::vector<int> for_the_unsteady;
    std::vector<int> wanted;
    for (std::size_t i = 0; i < entrants.size(); ++i) {
        for_the_unsteady.push_back(calls_to_settle(scatters[i], allowance.most_calls));
        wanted.push_back(std::max(for_the_unsteady.back(),
                                  has_too_few_processes(entrants[i]) ? least_calls : 0));
    }
    for (const std::vector<int>& plan : {wanted, for_the_unsteady}) {
        if (std::vector<int> calls = cut_to_fit(plan, scatters, allowance.time - spent);
            std::ranges::max(calls) > 0) {
            return calls;
        }
    }
    const std::vector<bool> in_doubt = ranks_in_doubt(entrants, scatters, rubric);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        wanted[i] = in_doubt[i] ? wanted[i] : 0;
    }
    return cut_to_fit(wanted, scatters, 2 * allowance.time - spent);
}

} // namespace espgrade
