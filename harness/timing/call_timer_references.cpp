// The CallTimer's timings of references, by which it chooses and calibrates its clock.
#include "harness/support/errors.hpp"
#include "harness/timing/call_timer.hpp"

#include <fmt/core.h>

namespace espgrade {

std::string host_clock_refusal(Seconds compute, Seconds transfer) {
    constexpr double most_share = 0.1;
    if (transfer <= most_share * compute) {
        return "";
    }
    return fmt::format("the timed cases are too short for the host's clock: the yardstick computes "
                       "for {:.3g} ms, and moving its data takes {:.3g} ms, over a tenth of that",
                       1e3 * compute.count(), 1e3 * transfer.count());
}

std::vector<CallTimer::TimedBurst> CallTimer::time_reference(const Module& reference,
                                                             bool is_checked) {
    const std::vector<Case>& cases = context_.assignment.cases.timed;
    // The yardstick's first timing gets all samples, as it also measures the switch of contexts.
    const StoppingRule rule = has_chosen_clock_ ? rule_for_a_case() : StoppingRule{samples_};
    for (;;) {
        WorkerOptions options = problems_.prepare();
        options.records_events = context_.platform.backend->is_gpu;
        options.forgives_habits = clock() == ClockKind::card;
        const std::unique_ptr<WorkerProcess> worker =
            worker_for(context_.platform, context_.assignment.limits, reference, cases, options,
                       waiting_.take(reference, false));
        const MakeBurst make = [&](const Burst& burst) {
            return call_reference(*worker, burst, is_checked);
        };
        BurstRun run;
        for (const Case& test_case : cases) {
            sample_case(test_case, rule, make, run);
        }
        if (!run.needs_more_room) {
            return std::move(run.bursts);
        }
    }
}

void CallTimer::calibrate(std::span<const TimedBurst> bursts) {
    // This limits the length of a burst, because solving a problem takes several times as long as
    // the yardstick's call.
    constexpr Seconds longest_for_the_yardstick{0.15};
    Seconds compute{0};
    Seconds transfer{0};
    for (const Case& test_case : context_.assignment.cases.timed) {
        std::vector<double> read_backs;
        std::vector<double> beyond_events;
        const TimedBurst* last = nullptr;
        for (const TimedBurst& burst : bursts) {
            if (const Call& call = burst.call; burst.test_case == &test_case) {
                read_backs.push_back((call.until_delivered - call.until_computed).count());
                beyond_events.push_back((call.until_delivered - call.between_events).count());
                last = &burst;
            }
        }
        const Seconds time = last->call.until_computed;
        read_backs_[test_case.name] = Seconds(median(read_backs));
        problems_.limit_bursts(test_case,
                               static_cast<int>(longest_for_the_yardstick / time * last->calls));
        compute += last->call.between_events;
        transfer += Seconds(median(beyond_events));
        if (clock() != ClockKind::host) {
            std::ranges::copy(beyond_events, std::back_inserter(switch_readings_));
        }
    }
    if (clock() != ClockKind::host) {
        switch_time_ = Seconds(median(switch_readings_));
    } else if (context_.platform.backend->is_gpu && !has_chosen_clock_) {
        why_unranked_ = host_clock_refusal(compute, transfer);
    }
}

Timing CallTimer::time_yardstick() {
    const auto time_as_chosen = [&] {
        const Platform& platform = context_.platform;
        const std::vector<TimedBurst> bursts =
            time_reference(platform.yardstick_or_copy(), platform.has_yardstick());
        calibrate(bursts);
        has_chosen_clock_ = true;
        return timing_of(bursts, 0);
    };
    make_problems();
    if (has_chosen_clock_ || !why_no_keeper_.empty()) {
        return time_as_chosen();
    }
    try {
        return time_as_chosen();
    } catch (const MachineError& refusal) {
        forgo_keeper(refusal.what());
    }
    try {
        return time_as_chosen();
    } catch (const MachineError&) {
        // It fails without the keeper too, so the keeper was not the cause, and gets another try
        // next time.
        why_no_keeper_.clear();
        problems_.use_keeper(true);
        throw;
    }
}

Timing CallTimer::time_unchecked(const Module& reference) {
    return timing_of(time_reference(reference, false), 0);
}

} // namespace espgrade
