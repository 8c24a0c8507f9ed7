// The Timer's interleaved timing: who is timed in which round.
#include "harness/support/errors.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/progress.hpp"
#include "harness/timing/timer.hpp"

namespace espgrade {
namespace {

/// A fault or a lost race against the clock in any process voids the timing of all.
void add_process(TimedRun& all, TimedRun one) {
    if (one.timing.empty()) {
        all = std::move(one);
        return;
    }
    all.timing.insert(all.timing.end(), one.timing.begin(), one.timing.end());
    all.last_call = one.last_call;
    merge_feedback(all.outcome.remarks, one.outcome.remarks);
}

/// The indices of those who need another process.
std::vector<std::size_t> entrants_of_round(int round, std::span<const TimedRun> all,
                                           const StoppingRule& rule) {
    std::vector<std::size_t> order;
    for (std::size_t step = 0; step < all.size(); ++step) {
        // Each round starts somewhere else, so that nobody is always first.
        const std::size_t i = (step + round * (all.size() / 3 + 1)) % all.size();
        if (const TimedRun& run = all[i];
            !run.outcome.fault && !run.outcome.too_slow_on && !is_settled(run.timing, rule)) {
            order.push_back(i);
        }
    }
    return order;
}

} // namespace

/// Returns the time that it took. Waiting for a turn is left out, so that other users of the device
/// cost nobody a round.
Seconds Timer::time_row(std::span<const std::size_t> row, std::span<const Module> modules,
                        std::span<TimedRun> all) {
    lock_device();
    const Clock::time_point start = Clock::now();
    const auto members = mapped<Module>(row, [&](std::size_t i) { return modules[i]; });
    std::vector<TimedRun> fresh(row.size());
    keep_steady(members, {}, [&](std::size_t k) {
        // Rounds that an earlier command has stored may be by another clock.
        for (TimedRun& run : all) {
            if (clock_of(run.timing) != call_timer_.clock()) {
                run.timing.clear();
            }
        }
        if (const std::string refusal = ranking_refusal(); !refusal.empty()) {
            throw MachineError(refusal);
        }
        fresh[k] = call_timer_.time_submission(members[k], processes_in(all[row[k]].timing));
        return true;
    });
    for (std::size_t k = 0; k < row.size(); ++k) {
        add_process(all[row[k]], std::move(fresh[k]));
    }
    return Clock::now() - start;
}

void Timer::time_interleaved(std::span<const Module> modules, std::span<TimedRun> all,
                             const std::function<bool()>& must_give_way,
                             const std::function<void()>& on_round) {
    const TimingPlan& plan = context_.assignment.timing;
    StoppingRule rule = rule_for_entrants(plan, modules.size());
    ProgressBar progress("timing", notify_);
    std::size_t done = 0;
    Seconds extra_left = plan.extra;
    for (int round = 0;; ++round) {
        // A round is never cut short, as its last entrants would then have fewer than the others.
        if (extra_left <= Seconds(0)) {
            rule.most_samples = rule.least_samples;
        }
        rule.known_scatter = scatter_of_yardstick(yardstick_seconds_);
        const std::vector<std::size_t> order = entrants_of_round(round, all, rule);
        if (order.empty()) {
            return;
        }
        if (round > 0) {
            on_round();
        }
        const bool is_extra = processes_in(all[order.front()].timing) >= rule.least_samples;
        const std::size_t due = done + order.size();
        for (const auto row : chunks_of(std::span(order), timings_in_a_row())) {
            while (must_give_way && must_give_way()) {
                unlock_device();
                wait_for(Seconds(0.05));
            }
            progress.show(done, due);
            const Seconds took = time_row(row, modules, all);
            extra_left -= is_extra ? took : Seconds(0);
            done += row.size();
        }
    }
}

} // namespace espgrade
