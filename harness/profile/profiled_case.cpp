#include "harness/profile/profiled_case.hpp"

#include <cmath>

namespace espgrade {
namespace {

std::vector<double> parameter_values(const Task& task, const Case& test_case) {
    return {test_case.numbers.begin(), test_case.numbers.begin() + std::ssize(task.parameters)};
}

/// Takes about a quarter off one size. A size that leaves the outputs as they are goes first, since
/// the launches then keep their shape. Otherwise the largest does.
std::optional<Case> somewhat_smaller(const Task& task, const Case& test_case) {
    constexpr double least_size = 256;
    constexpr double step = 128;
    std::optional<Case> best;
    std::pair<bool, double> best_rank;
    for (std::size_t i = 0; i < task.parameters.size(); ++i) {
        std::vector<double> values = parameter_values(task, test_case);
        const double size = values[i];
        values[i] = std::floor(0.75 * size / step) * step;
        std::optional<Case> smaller =
            task.is_size(i) && values[i] >= least_size ? allowed_case(task, values) : std::nullopt;
        if (!smaller) {
            continue;
        }
        if (const std::pair rank(smaller->output_elements() == test_case.output_elements(), size);
            !best || rank > best_rank) {
            best = std::move(smaller);
            best_rank = rank;
        }
    }
    return best;
}

Case case_within(double most_work, const Case& wanted, const JudgeContext& context,
                 const Module& module) {
    // Other sizes would need another build of code that uses the task's macros, or another file.
    std::optional<Case> smaller =
        module.builds.empty() && !wanted.file ? std::optional(wanted) : std::nullopt;
    while (smaller && smaller->work > most_work) {
        smaller = somewhat_smaller(*context.assignment.task, *smaller);
    }
    if (smaller) {
        smaller->name = wanted.name;
        return *smaller;
    }
    std::vector<Case> listed = all_cases(context.assignment);
    std::erase_if(listed, [&](const Case& test_case) {
        return test_case.is_added || module.is_forgiven(test_case);
    });
    return listed.empty() ? wanted : std::ranges::max(listed, {}, [&](const Case& test_case) {
        return test_case.work <= most_work ? test_case.work : -test_case.work;
    });
}

ProfiledCase furthest_behind(const Assignment& assignment, const TimedRun& measured) {
    const std::vector<Case>& timed = assignment.cases.timed;
    const Case first = !timed.empty() ? timed.front()
                                      : std::ranges::max(assignment.cases.checked, {}, &Case::work);
    ProfiledCase chosen{first, first};
    double largest_lag = 0;
    for (const CaseTime& time : times_by_case(measured.timing)) {
        const auto yardstick = measured.yardstick_seconds.find(time.name);
        const Case& own = *std::ranges::find(timed, time.name, &Case::name);
        // A later case has to be clearly worse, so that two profiles are seldom of different cases.
        if (const double lag =
                time.seconds /
                (yardstick != measured.yardstick_seconds.end() ? yardstick->second : own.work);
            lag > 1.5 * largest_lag) {
            largest_lag = lag;
            chosen = {own, own, time.seconds};
        }
    }
    return chosen;
}

} // namespace

ProfiledCase case_to_profile(const JudgeContext& context, const Module& module,
                             const TimedRun& measured) {
    ProfiledCase chosen = furthest_behind(context.assignment, measured);
    // Without a timing, this guesses on the slow side.
    constexpr double slow_work_a_second = 1e9;
    const double seconds = chosen.seconds.value_or(
        measured.outcome.too_slow_on       ? 4 * context.assignment.limits.large_case.count()
        : context.platform.backend->is_gpu ? 0
                                           : chosen.wanted.work / slow_work_a_second);
    if (seconds > longest_profiled_call) {
        chosen.run = case_within(chosen.wanted.work * longest_profiled_call / seconds,
                                 chosen.wanted, context, module);
    }
    return chosen;
}

} // namespace espgrade
