#include "harness/timing/call_timer.hpp"

#include "harness/judge/explain.hpp"
#include "harness/run/worker_process.hpp"

namespace espgrade {

Seconds charged_time(const Call& call, Seconds read_back) {
    constexpr double leeway = 1.1;
    return std::max(call.until_computed, call.until_delivered - leeway * read_back);
}

Timing CallTimer::time_yardstick() {
    const std::vector<Case>& cases = context_.course.cases.timed;
    context_.problems.prepare_large(calls_ + 1);
    WorkerProcess worker(context_.platform, context_.course.limits,
                         context_.platform.reference(context_.platform.backend->yardstick), cases);
    Timing timing;
    for (const Case& recipe : cases) {
        std::vector<double> read_backs;
        call_reference(worker, *context_.problems.solved(recipe));
        for (int variant = 1; variant <= calls_; ++variant) {
            const Call call = call_reference(worker, *context_.problems.solved(recipe, variant));
            timing.push_back({recipe.name, recipe.evaluations(), 0, call.until_computed.count()});
            read_backs.push_back((call.until_delivered - call.until_computed).count());
        }
        yardstick_times_[recipe.name] = {Seconds(timing.back().seconds),
                                         Seconds(median(read_backs))};
    }
    return timing;
}

Timing CallTimer::time_unchecked(const Module& reference) const {
    const std::vector<Case>& cases = context_.course.cases.timed;
    WorkerProcess worker(context_.platform, context_.course.limits, reference, cases);
    Timing timing;
    for (const Case& recipe : cases) {
        const Problem& problem = context_.problems.solved(recipe)->problem;
        call_reference(worker, problem);
        for (int i = 0; i < calls_; ++i) {
            timing.push_back({recipe.name, recipe.evaluations(), 0,
                              call_reference(worker, problem).until_computed.count()});
        }
    }
    return timing;
}

TimedRun CallTimer::time_submission(const Module& module, int process,
                                    std::span<const Case> untimed) const {
    return time_process(module, process, untimed, std::nullopt);
}

TimedRun CallTimer::time_exactly(const Module& module, int process, int calls) const {
    return time_process(module, process, {}, calls);
}

int CallTimer::most_calls() const {
    constexpr std::size_t room_for_maps = 1024 * mebibyte;
    // With more, a process's start is too small a part of its time to matter.
    constexpr std::size_t plenty = 16;
    std::size_t bytes_a_call = 0;
    for (const Case& recipe : context_.course.cases.timed) {
        bytes_a_call += recipe.grid.points() * sizeof(Interval) + recipe.atom_count * sizeof(sAtom);
    }
    const std::size_t with_warm_up =
        std::min(room_for_maps / std::max<std::size_t>(bytes_a_call, 1), plenty + 1);
    return std::max(calls_, static_cast<int>(with_warm_up) - 1);
}

TimedRun CallTimer::time_process(const Module& module, int process, std::span<const Case> untimed,
                                 std::optional<int> exact_calls) const {
    TimedRun measured;
    Outcome outcome = run_until_not_killed(context_.platform, [&] {
        measured = attempt_timing(module, process, untimed, exact_calls);
        return std::move(measured.outcome);
    });
    measured.outcome = explain(context_, module, std::move(outcome));
    return measured;
}

TimedRun CallTimer::attempt_timing(const Module& module, int process, std::span<const Case> untimed,
                                   std::optional<int> exact_calls) const {
    constexpr Seconds short_wait{0.15};
    CheckedProcess checked(context_, module, all_cases(context_.course));
    TimedRun measured;
    bool goes_on = std::ranges::all_of(untimed, [&](const Case& recipe) {
        return module.waivers.contains(recipe.name) ||
               (checked.call_and_judge(context_.problems.solved(recipe)) && checked.is_faultless());
    });
    for (const Case& recipe : context_.course.cases.timed) {
        // Slower code makes fewer calls, since the class waits. Most of it is steady.
        const YardstickTimes& pace = yardstick_times_.at(recipe.name);
        const Seconds enough_for_a_case =
            exact_calls ? Seconds::max() : std::max(short_wait, 1.5 * calls_ * pace.call);
        Seconds spent{0};
        for (int variant = 0;
             goes_on && variant <= exact_calls.value_or(calls_) && spent < enough_for_a_case;
             ++variant) {
            const std::optional<Call> call =
                checked.call_and_judge(context_.problems.solved(recipe, variant));
            goes_on = call && checked.is_faultless();
            if (call && variant > 0) {
                const Seconds charged = charged_time(*call, pace.read_back);
                measured.timing.push_back(
                    {recipe.name, recipe.evaluations(), process, charged.count()});
                measured.last_call = {recipe.grid, call->record, charged};
                spent += charged;
            }
        }
    }
    measured.outcome = checked.conclude();
    if (!goes_on) {
        measured.timing.clear();
    }
    return measured;
}

} // namespace espgrade
