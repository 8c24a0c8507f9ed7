#include "tests/support/simulated_machine.hpp"

#include "harness/grading/dispatch/grading_run.hpp"

namespace espgrade::test {

SimulatedMachine::SimulatedMachine(const Assignment& assignment, unsigned seed)
    : machine{Target::gpu, {"Simulated GPU", settings_digest(assignment)}}, assignment_(assignment),
      random_(seed) {}

double SimulatedMachine::between(double least, double most) {
    return std::lerp(least, most, static_cast<double>(random_()) / std::mt19937::max());
}

void SimulatedMachine::begin_day() { pace_ = between(0, 1) < 0.2 ? between(0.5, 0.9) : 1; }

Timing SimulatedMachine::timing_at(double speed, double noise) {
    Timing timing;
    for (int process = 0; process < 2; ++process) {
        timing.push_back({"timed", speed * pace_ * 1e9, process, between(1 - noise, 1 + noise)});
    }
    return timing;
}

RunResults SimulatedMachine::run(Store& store, const std::vector<SubmissionHistory>& submissions,
                                 SeriesOrder order) {
    RunResults run_results{"", unix_now(), order, {timing_at(1000, 0.005)}};
    for (const SubmissionHistory& submission : submissions) {
        const double speed = std::stod(store.sources(submission.id).front().text);
        const double luck = between(0, 1);
        Result& result = run_results.results[submission.id] = {
            luck < 0.08                                       ? Verdict::machine_error
            : speed == 0                                      ? Verdict::wrong_answer
            : luck < 0.2 && order == SeriesOrder::interleaved ? Verdict::runtime_error
                                                              : Verdict::accepted,
            "",
            machine,
            {},
            {},
            submission.waivers};
        if (result.verdict == Verdict::accepted) {
            result.timing = timing_at(speed, between(0, 1) < 0.5 ? 0.002 : 0.08);
        }
    }
    return run_results;
}

void SimulatedMachine::judge(Store& store) {
    store.add_run_results(run(store, pending_on(machine, store.history()), SeriesOrder::one_by_one),
                          unix_now());
}

void SimulatedMachine::settle(Store& store, const std::set<SubmissionId>& judged_now) {
    settle_ranks([&] { return standings_in(machine.setup, store.history(), assignment_.rubric); },
                 drift_limit(assignment_),
                 [&](const TimingGroup& group) {
                     const History history = store.history();
                     const RunResults run_results =
                         run(store, members_of(group, history), SeriesOrder::interleaved);
                     store.add_run_results(with_retimings_apart(run_results, history, judged_now),
                                           unix_now());
                 });
}

} // namespace espgrade::test
