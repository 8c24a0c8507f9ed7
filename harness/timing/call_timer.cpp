#include "harness/timing/call_timer.hpp"

#include "harness/judge/explain.hpp"

#include <fmt/core.h>

namespace espgrade {

Seconds charged_time(const Call& call, Seconds read_back) {
    constexpr double leeway = 1.1;
    return std::max(call.until_computed, call.until_delivered - leeway * read_back);
}

Seconds held_to_lone_call(Seconds in_burst, Seconds alone, ClockKind clock) {
    if (clock != ClockKind::card) {
        // A frozen ranking's later entries have to be charged as its first ones were.
        constexpr Seconds first_allowance{10e-6};
        return clock == ClockKind::host ? in_burst : std::max(in_burst, alone - first_allowance);
    }
    // A lone call starts cold, which can make an honest one this much slower.
    constexpr Seconds cold_start{6e-6};
    // A lone call leaves its last writes in the cache, which can make it this much faster.
    constexpr Seconds unwritten{10e-6};
    const Seconds least = alone - cold_start;
    // The charge rises gradually, so that noise costs honest code little.
    return in_burst >= least ? in_burst
                             : std::min(least + 2 * (least - in_burst), alone + unwritten);
}

CallTimer::CallTimer(const JudgeContext& context, Inputs inputs, int samples)
    : context_(context), samples_(samples), problems_(context, samples, inputs) {
    if (!context.assignment.timing.uses_keeper) {
        forgo_keeper("the course sets keeper = false, or its ranking was made final that way");
    } else if (context.platform.gpu && context.platform.gpu->is_exclusive) {
        forgo_keeper("the card is in exclusive mode, which shuts out espgrade's timing process "
                     "(the keeper)");
    } else if (const std::string& reason = context.platform.backend->why_no_keeper;
               !reason.empty()) {
        forgo_keeper(reason);
    }
}

void CallTimer::forgo_keeper(std::string reason) {
    why_no_keeper_ = std::move(reason);
    waiting_.clear();
    problems_.use_keeper(false);
}

void CallTimer::unlock_device() {
    waiting_.clear();
    problems_.stop_keeper();
}

std::vector<Case> CallTimer::with_timed_cases(std::span<const Case> untimed) const {
    std::vector<Case> cases(untimed.begin(), untimed.end());
    std::ranges::copy(context_.assignment.cases.timed, std::back_inserter(cases));
    return cases;
}

void CallTimer::start_ahead(std::span<const Module> references, std::span<const Module> submissions,
                            std::span<const Case> untimed) {
    std::vector<WaitingWorkers::Order> orders;
    orders.reserve(submissions.size() + references.size());
    for (const Module& module : submissions) {
        orders.push_back({module, with_timed_cases(untimed), true});
    }
    for (const Module& module : references) {
        orders.push_back({module, context_.assignment.cases.timed});
    }
    try {
        waiting_.start(context_, problems_.keeper(), std::move(orders));
    } catch (const MachineError&) {
        return;
    }
}

ClockKind CallTimer::clock() const {
    if (!context_.platform.backend->is_gpu || !why_no_keeper_.empty()) {
        return ClockKind::host;
    }
    return context_.assignment.timing.forgives_habits ? ClockKind::card
                                                      : ClockKind::card_as_written;
}

Seconds CallTimer::charged_for(const Case& test_case, const Call& call) const {
    // A burst that never uses the card causes no switch of contexts, so subtracting one could give
    // a negative time.
    constexpr Seconds least{1e-6};
    // In the yardstick's first bursts, the time of a switch is not known yet, so CUDA's events are
    // used.
    if (clock() != ClockKind::host && switch_readings_.empty()) {
        return std::max(call.between_events, least);
    }
    const auto read_back = read_backs_.find(test_case.name);
    const Seconds charged = read_back == read_backs_.end() ? call.until_computed
                                                           : charged_time(call, read_back->second);
    return std::max(charged - switch_time_, least);
}

Timing CallTimer::timing_of(std::span<const TimedBurst> bursts, int process) const {
    Timing timing;
    for (const auto& [test_case, calls, call, fastest_alone] : bursts) {
        const Seconds mean = charged_for(*test_case, call) / calls;
        const Seconds time = held_to_lone_call(mean, fastest_alone, clock());
        timing.push_back({test_case->name,
                          test_case->work * (1e9 / context_.assignment.task->unit_size), process,
                          time.count(), calls, clock(), switch_time_.count()});
    }
    return timing;
}

StoppingRule CallTimer::rule_for_a_case() const {
    // A GPU's long calls hardly vary, so a further process tells more than further calls would.
    return {.least_samples = samples_,
            .time_cap = Seconds(context_.platform.backend->is_gpu ? 0.015 : 0.2)};
}

bool CallTimer::sample_case(const Case& test_case, const StoppingRule& rule, const MakeBurst& make,
                            BurstRun& run) {
    std::span<const SharedProblem> unseen = problems_.of(test_case);
    const SharedProblem& warm_up = unseen.front();
    const auto make_next = [&](std::size_t calls) {
        return make({std::exchange(unseen, unseen.subspan(calls)).first(calls), warm_up});
    };
    if (!make_next(1)) {
        return false;
    }
    BurstSchedule schedule = problems_.schedule_for(test_case);
    int samples = 0;
    for (Seconds spent{0};
         !rule.is_met(samples, 0, spent) && std::ssize(unseen) >= schedule.length();) {
        const int calls = schedule.length();
        std::optional<Call> call = make_next(calls);
        if (!call) {
            return false;
        }
        if (const Seconds time = charged_for(test_case, *call); schedule.accepts(time)) {
            call->outputs = Outputs();
            run.bursts.push_back({&test_case, calls, std::move(*call), schedule.fastest_alone()});
            spent += time;
            ++samples;
        } else if (!problems_.has_room_for(test_case, schedule.planned_length())) {
            run.needs_more_room = true;
            break;
        }
    }
    return true;
}

TimedRun CallTimer::time_submission(const Module& module, int process,
                                    std::span<const Case> untimed) {
    TimedRun forgiven = time_process(module, {process, untimed, clock() == ClockKind::card});
    if (!forgiven.may_have_failed_by_shortcut) {
        return forgiven;
    }
    // Right code may fail because a wait was skipped, and that must never be held against it. But
    // one more chance would also let a rare race pass, so the code has to be right many times.
    constexpr int clean_runs = 8;
    TimedRun as_written = time_process(module, {process, untimed});
    for (int runs = 1; runs < clean_runs && !as_written.timing.empty(); ++runs) {
        as_written = time_process(module, {process, untimed});
    }
    if (!as_written.timing.empty()) {
        as_written.outcome.remarks.add(
            NoteKind::flag, "timed_as_written",
            fmt::format("The solution failed while espgrade skipped its waits for the GPU, and was "
                        "then right {} times as it is written. So its time includes its waits and "
                        "allocations. Look for a rare race.",
                        clean_runs));
    }
    return as_written;
}

TimedRun CallTimer::time_process(const Module& module, const ProcessRequest& request) {
    TimedRun measured;
    Outcome outcome = run_until_not_killed(context_.platform, [&] {
        std::optional<TimedRun> attempt;
        for (bool may_retry = why_no_keeper_.empty(); !attempt;) {
            attempt = attempt_timing(module, request);
            // The keeper may still hold memory for a classmate's bursts. That must not decide a
            // verdict, so free it and try once more.
            if (attempt && attempt->outcome.has_failed() && attempt->outcome.was_refused_memory &&
                std::exchange(may_retry, false)) {
                waiting_.clear();
                problems_.forget_bursts();
                attempt.reset();
            }
        }
        measured = std::move(*attempt);
        return std::move(measured.outcome);
    });
    measured.outcome = measured.may_have_failed_by_shortcut
                           ? std::move(outcome)
                           : explain(context_, module, std::move(outcome));
    return measured;
}

std::optional<TimedRun> CallTimer::attempt_timing(const Module& module,
                                                  const ProcessRequest& request) {
    const std::span<const Case> untimed = request.untimed;
    WorkerOptions options = problems_.prepare(untimed);
    options.forgives_habits = request.forgives_habits;
    CheckedProcess checked(context_, module, with_timed_cases(untimed), options,
                           waiting_.take(module, true));
    // Buffers on the host are pinned along with the habits. Code may rightly rely on it that a copy
    // into ordinary memory is over when its call returns.
    bool has_habits = context_.assignment.task->has_host_buffers();
    const MakeBurst make = [&](const Burst& burst) -> std::optional<Call> {
        std::optional<Call> call = checked.call_and_judge(burst);
        if (!call || !checked.is_faultless()) {
            return std::nullopt;
        }
        has_habits |= call->record.has_habits;
        return call;
    };
    bool goes_on = std::ranges::all_of(untimed, [&](const Case& test_case) {
        const SharedProblem solved = context_.problems.solved(test_case);
        return module.is_forgiven(test_case) || make({{&solved, 1}, solved});
    });
    BurstRun run;
    for (const Case& test_case : context_.assignment.cases.timed) {
        goes_on = goes_on && sample_case(test_case, rule_for_a_case(), make, run);
    }
    TimedRun measured{checked.conclude()};
    if (!goes_on) {
        measured.may_have_failed_by_shortcut = has_habits && request.forgives_habits;
        return measured;
    }
    if (run.needs_more_room) {
        return std::nullopt;
    }
    measured.timing = timing_of(run.bursts, request.process);
    const TimedBurst& last = run.bursts.back();
    measured.last_call = {last.test_case, last.call.record, Seconds(measured.timing.back().seconds),
                          request.forgives_habits};
    return measured;
}

} // namespace espgrade
