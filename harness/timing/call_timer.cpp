#include "harness/timing/call_timer.hpp"

#include "harness/judge/explain.hpp"
#include "harness/timing/steady_speed.hpp"

namespace espgrade {

Seconds charged_time(const Call& call, Seconds read_back) {
    constexpr double leeway = 1.1;
    return std::max(call.until_computed, call.until_delivered - leeway * read_back);
}

CallTimer::CallTimer(const JudgeContext& context, int samples, std::size_t host_bytes)
    : context_(context), samples_(samples), problems_(context, samples, host_bytes) {
    if (!context.assignment.timing.uses_keeper) {
        forgo_keeper("the course sets keeper = false, or its ranking was made final that way");
    } else if (context.platform.gpu && context.platform.gpu->is_exclusive) {
        forgo_keeper("the card is in exclusive mode, and the keeper would be a second program");
    } else if (const std::string& reason = context.platform.backend->why_no_keeper;
               !reason.empty()) {
        forgo_keeper(reason);
    }
}

void CallTimer::forgo_keeper(std::string reason) {
    why_no_keeper_ = std::move(reason);
    problems_.use_keeper(false);
}

ClockKind CallTimer::clock() const {
    return context_.platform.backend->is_gpu && why_no_keeper_.empty() ? ClockKind::card
                                                                       : ClockKind::host;
}

Seconds CallTimer::charged_for(const Case& test_case, const Call& call) const {
    // A burst that never uses the card causes no switch of contexts, so subtracting one could give
    // a negative time.
    constexpr Seconds least{1e-6};
    // In the yardstick's first bursts, the time of a switch is not known yet, so CUDA's events are
    // used.
    if (clock() == ClockKind::card && switch_readings_.empty()) {
        return std::max(call.between_events, least);
    }
    const auto yardstick = yardstick_times_.find(test_case.name);
    const Seconds charged = yardstick == yardstick_times_.end()
                                ? call.until_computed
                                : charged_time(call, yardstick->second.read_back);
    return std::max(charged - switch_time_, least);
}

Timing CallTimer::timing_of(std::span<const TimedBurst> bursts, int process) const {
    Timing timing;
    // Code that reads the burst's slots out of the worker's memory could run its calls side by
    // side. So a call is charged at least what it takes alone, less what a cold start can cost an
    // honest call.
    constexpr Seconds cold_start{10e-6};
    for (const auto& [test_case, calls, call, fastest_alone] : bursts) {
        const Seconds least = clock() == ClockKind::card ? fastest_alone - cold_start : Seconds(0);
        timing.push_back({test_case->name,
                          test_case->work * (1e9 / context_.assignment.task->unit_size), process,
                          std::max(charged_for(*test_case, call) / calls, least).count(), calls,
                          clock(), switch_time_.count()});
    }
    return timing;
}

bool CallTimer::sample_case(const Case& test_case, const SampleLimits& limits,
                            const MakeBurst& make, BurstRun& run) {
    std::span<const SharedProblem> unseen = problems_.of(test_case);
    const SharedProblem& warm_up = unseen.front();
    const auto make_next = [&](std::size_t calls) {
        return make({std::exchange(unseen, unseen.subspan(calls)).first(calls), warm_up});
    };
    const std::optional<Call> first = make_next(1);
    if (!first) {
        return false;
    }
    const auto sample_of = [&](const TimedBurst& burst) {
        return timing_of({&burst, 1}, limits.process).front();
    };
    const Sample warm_up_sample = sample_of({&test_case, 1, *first, Seconds(0)});
    BurstSchedule schedule = problems_.schedule_for(test_case);
    Timing so_far = limits.earlier;
    int samples = limits.samples;
    for (Seconds spent{0};
         samples > 0 && spent < limits.time && std::ssize(unseen) >= schedule.length();) {
        const int calls = schedule.length();
        std::optional<Call> call = make_next(calls);
        if (!call) {
            return false;
        }
        if (const Seconds time = charged_for(test_case, *call); schedule.accepts(time)) {
            call->outputs = Outputs();
            run.bursts.push_back({&test_case, calls, std::move(*call), schedule.fastest_alone()});
            spent += time;
            so_far.push_back(sample_of(run.bursts.back()));
            samples =
                has_enough_calls(so_far, warm_up_sample, limits.steady_share) ? 0 : samples - 1;
        } else if (!problems_.has_room_for(test_case, schedule.planned_length())) {
            run.needs_more_room = true;
            break;
        }
    }
    return true;
}

TimedRun CallTimer::time_submission(const Module& module, int process,
                                    std::span<const Case> untimed) {
    return time_process(module, {process, untimed});
}

TimedRun CallTimer::time_again(const Module& module, int process, const Timing& earlier) {
    return time_process(module, {.process = process, .earlier = earlier});
}

TimedRun CallTimer::time_exactly(const Module& module, int process, int samples) {
    return time_process(module, {.process = process, .exact_samples = samples});
}

int CallTimer::most_calls() const {
    constexpr std::size_t room_for_problems = 1024 * mebibyte;
    // With more calls than this, starting the process is too small a part of the time to matter.
    constexpr std::size_t plenty = 16;
    std::size_t bytes_a_call = 0;
    for (const Case& test_case : context_.assignment.cases.timed) {
        bytes_a_call += test_case.stored_bytes();
    }
    const std::size_t with_warm_up =
        std::min(room_for_problems / std::max<std::size_t>(bytes_a_call, 1), plenty + 1);
    return std::max(samples_, static_cast<int>(with_warm_up) - 1);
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
                problems_.forget_bursts();
                attempt.reset();
            }
        }
        measured = std::move(*attempt);
        return std::move(measured.outcome);
    });
    measured.outcome = explain(context_, module, std::move(outcome));
    return measured;
}

CallTimer::SampleLimits CallTimer::limits_for(const Module& module, const Case& test_case,
                                              const ProcessRequest& request) const {
    if (request.exact_samples) {
        return {*request.exact_samples};
    }
    // Slow code gets fewer calls, because the rest of the class is waiting. Most slow code is
    // steady anyway.
    constexpr Seconds short_wait{0.15};
    SampleLimits limits{
        samples_, std::max(short_wait, 1.5 * samples_ * yardstick_times_.at(test_case.name).burst),
        steady_share_for(module, context_.assignment.timing), request.process, request.earlier};
    std::erase_if(limits.earlier,
                  [&](const Sample& sample) { return sample.case_name != test_case.name; });
    return limits;
}

std::optional<TimedRun> CallTimer::attempt_timing(const Module& module,
                                                  const ProcessRequest& request) {
    const int samples = request.exact_samples.value_or(samples_);
    const std::span<const Case> untimed = request.untimed;
    std::vector<Case> cases(untimed.begin(), untimed.end());
    std::ranges::copy(context_.assignment.cases.timed, std::back_inserter(cases));
    CheckedProcess checked(context_, module, cases, problems_.prepare(samples, untimed));
    const MakeBurst make = [&](const Burst& burst) {
        std::optional<Call> call = checked.call_and_judge(burst);
        return checked.is_faultless() ? call : std::nullopt;
    };
    bool goes_on = std::ranges::all_of(untimed, [&](const Case& test_case) {
        const SharedProblem solved = context_.problems.solved(test_case);
        return module.is_forgiven(test_case) || make({{&solved, 1}, solved});
    });
    BurstRun run;
    for (const Case& test_case : context_.assignment.cases.timed) {
        goes_on =
            goes_on && sample_case(test_case, limits_for(module, test_case, request), make, run);
    }
    TimedRun measured{checked.conclude()};
    if (!goes_on) {
        return measured;
    }
    if (run.needs_more_room) {
        return std::nullopt;
    }
    measured.timing = timing_of(run.bursts, request.process);
    const TimedBurst& last = run.bursts.back();
    measured.last_call = {last.test_case, last.call.record,
                          Seconds(measured.timing.back().seconds)};
    return measured;
}

} // namespace espgrade
