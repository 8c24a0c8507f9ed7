// The Timer's interleaved timing: who is timed in which round, and how often.
#include "harness/support/errors.hpp"
#include "harness/support/parallel.hpp"
#include "harness/timing/extra_calls.hpp"
#include "harness/timing/steady_speed.hpp"
#include "harness/timing/timer.hpp"

#include <fmt/core.h>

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

bool has_ended(const TimedRun& measured) {
    return measured.outcome.fault || measured.outcome.too_slow_on;
}

/// One count for each of `all`. Whoever has lost their timing gets 0.
std::vector<int> extra_calls_of(std::span<const TimedRun> all, const Rubric& rubric,
                                const ExtraAllowance& allowance, Seconds spent) {
    std::vector<Timing> timings;
    for (const TimedRun& measured : all) {
        if (!measured.timing.empty()) {
            timings.push_back(measured.timing);
        }
    }
    const std::vector<int> plan = plan_extra_calls(timings, rubric, allowance, spent);
    auto next = plan.begin();
    std::vector<int> calls;
    for (const TimedRun& measured : all) {
        calls.push_back(measured.timing.empty() ? 0 : *next++);
    }
    return calls;
}

} // namespace

bool Timer::needs_round(int round, const Module& module, const TimedRun& so_far) const {
    if (has_ended(so_far) || so_far.timing.empty()) {
        return !has_ended(so_far);
    }
    return needs_process(so_far.timing, round, yardstick_speed().value_or(1),
                         steady_share_for(module, context_.assignment.timing));
}

void Timer::time_round(std::string_view name, std::span<const std::size_t> order,
                       const std::function<TimedRun(std::size_t)>& time_one,
                       std::span<TimedRun> all) {
    constexpr int timings_a_line = 4;
    for (const std::span<const std::size_t> row : chunks_of(order, timings_in_a_row())) {
        while (must_give_way_ && must_give_way_()) {
            unlock_device();
            wait_for(Seconds(0.05));
        }
        std::vector<TimedRun> fresh(row.size());
        keep_steady(row.size(), [&](std::size_t k) {
            if (const auto done = &row[k] - order.data(); done % timings_a_line == 0) {
                notify_(fmt::format("{}: {} to go", name, std::ssize(order) - done));
            }
            if (const std::string refusal = ranking_refusal(); !refusal.empty()) {
                throw MachineError(refusal);
            }
            fresh[k] = time_one(row[k]);
            return true;
        });
        for (std::size_t k = 0; k < row.size(); ++k) {
            add_process(all[row[k]], std::move(fresh[k]));
        }
    }
}

void Timer::time_extra_rounds(std::span<const Module> modules, std::span<TimedRun> all) {
    const Assignment& assignment = context_.assignment;
    const ExtraAllowance allowance{assignment.timing.extra, call_timer_.most_calls()};
    // Waiting for a turn is not counted, so other users do not cost anybody calls.
    Seconds spent{0};
    for (int round = 0;; ++round) {
        const std::vector<int> calls = extra_calls_of(all, assignment.rubric, allowance, spent);
        std::vector<std::size_t> order;
        for (std::size_t i = 0; i < calls.size(); ++i) {
            if (calls[i] > 0) {
                order.push_back(i);
            }
        }
        if (order.empty()) {
            return;
        }
        const auto time_one = [&](std::size_t i) {
            const Clock::time_point start = Clock::now();
            context_.problems.prepare_large(std::ranges::max(calls) + 1);
            TimedRun measured =
                call_timer_.time_exactly(modules[i], assignment.timing.processes + round, calls[i]);
            spent += Clock::now() - start;
            return measured;
        };
        time_round(fmt::format("extra round {}, for unsteady speeds", round + 1), order, time_one,
                   all);
    }
}

void Timer::time_interleaved(std::span<const Module> modules, std::span<TimedRun> all,
                             std::function<bool()> must_give_way) {
    const DeviceSession session(*this);
    must_give_way_ = std::move(must_give_way);
    const int rounds = context_.assignment.timing.processes;
    for (int round = all.front().timing.empty() ? 0 : 1; round < rounds; ++round) {
        std::vector<std::size_t> order;
        for (std::size_t step = 0; step < modules.size(); ++step) {
            // Each round starts somewhere else, so that nobody is always first.
            const std::size_t i = (step + round * modules.size() / rounds) % modules.size();
            if (needs_round(round, modules[i], all[i])) {
                order.push_back(i);
            }
        }
        time_round(
            fmt::format("round {} of {}", round + 1, rounds), order,
            [&](std::size_t i) { return call_timer_.time_again(modules[i], round, all[i].timing); },
            all);
    }
    time_extra_rounds(modules, all);
}

} // namespace espgrade
