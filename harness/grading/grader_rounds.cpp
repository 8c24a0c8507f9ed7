// The timing in interleaved rounds, which makes speeds final.
#include "harness/grading/grader.hpp"
#include "harness/judge/result_of.hpp"
#include "harness/support/parallel.hpp"

#include <absl/cleanup/cleanup.h>

namespace espgrade {

Rounds Grader::time_together(std::vector<JobInRounds> entrants, int cores,
                             const std::function<bool()>& must_give_way) {
    // Earlier timings count as the first round, but only if every entrant has one.
    const bool has_first_round = std::ranges::none_of(
        entrants, [](const JobInRounds& entrant) { return entrant.first_round.empty(); });
    std::vector<Module> modules(entrants.size());
    std::vector<TimedRun> measured(entrants.size());
    for_each_parallel(entrants.size(), cores, [&](std::size_t i) {
        while (must_give_way && must_give_way()) {
            wait_for(Seconds(0.05));
        }
        if (const std::optional<Fault> fault = compile(entrants[i].job, LockMode::shared)) {
            measured[i].outcome = entrants[i].is_first_judging
                                      ? machine_failure("it no longer compiles here")
                                      : Outcome{fault};
        }
        modules[i] = entrants[i].job.module;
        measured[i].timing = has_first_round ? entrants[i].first_round : Timing();
    });

    Rounds rounds;
    if (!entrants.empty()) {
        const std::unique_ptr<DeviceSchedule::TimerLoan> loan = schedule_.borrow_timer();
        const absl::Cleanup reset = [&] { yardsticks_of_rounds_ = nullptr; };
        yardsticks_of_rounds_ = &rounds.yardstick_timings;
        loan->timer.time_interleaved(modules, measured, must_give_way);
    }
    for (std::size_t i = 0; i < entrants.size(); ++i) {
        Job& job = entrants[i].job;
        Outcome& outcome = measured[i].outcome;
        if (!entrants[i].is_first_judging || !measured[i].timing.empty()) {
            // It keeps its verdict and its feedback, so only the speed or the failure is wanted.
            Facts& facts = rounds.facts.emplace_back(
                Facts{result_of(context_, std::move(outcome), std::move(measured[i].timing))});
            facts.result.waivers = job.waivers;
            continue;
        }
        try {
            conclude_timing(job, outcome);
        } catch (const MachineError& error) {
            outcome = machine_failure(error.what());
        }
        rounds.facts.push_back(facts_of(std::move(job), std::move(measured[i])));
    }
    return rounds;
}

} // namespace espgrade
