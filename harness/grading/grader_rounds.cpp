// The timing in interleaved rounds, which makes speeds final.
#include "harness/grading/grader.hpp"
#include "harness/judge/result_of.hpp"
#include "harness/support/parallel.hpp"

#include <absl/cleanup/cleanup.h>

namespace espgrade {

Rounds Grader::time_together(std::vector<JobInRounds> entrants, int cores,
                             const std::function<bool()>& must_give_way,
                             const std::function<void(Rounds)>& on_round) {
    // Earlier rounds count only if every entrant was in them.
    const bool has_earlier_rounds = std::ranges::none_of(
        entrants, [](const JobInRounds& entrant) { return entrant.earlier_rounds.empty(); });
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
        measured[i].timing = has_earlier_rounds ? entrants[i].earlier_rounds : Timing();
    });

    Rounds rounds;
    if (!entrants.empty()) {
        const std::unique_ptr<DeviceSchedule::TimerLoan> loan = schedule_.borrow_timer();
        const absl::Cleanup reset = [&] { yardsticks_of_rounds_ = nullptr; };
        yardsticks_of_rounds_ = &rounds.yardstick_timings;
        const auto report_round = [&] {
            Rounds so_far{rounds.yardstick_timings};
            for (std::size_t i = 0; i < entrants.size(); ++i) {
                so_far.facts.push_back({{.machine = context_.platform.machine,
                                         .timing = measured[i].timing,
                                         .waivers = entrants[i].job.waivers}});
            }
            on_round(std::move(so_far));
        };
        loan->timer.time_interleaved(modules, measured, must_give_way, report_round);
    }
    for (std::size_t i = 0; i < entrants.size(); ++i) {
        Job& job = entrants[i].job;
        Outcome& outcome = measured[i].outcome;
        if (!entrants[i].is_first_judging || !measured[i].timing.empty()) {
            // It keeps its verdict and its feedback, so only the speed or the failure is wanted.
            Facts& facts = rounds.facts.emplace_back(
                Facts{result_of(context_, std::move(outcome), std::move(measured[i].timing),
                                language_of(entrants[i].job.sources))});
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
