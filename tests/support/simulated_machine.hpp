#pragma once

#include "harness/course/assignment.hpp"
#include "leaderboard/store/store.hpp"

#include <random>

namespace espgrade::test {

/// A GPU that runs nothing. A submission's source starts with its true speed, 0 for a wrong one.
/// The machine has slow days, noise that differs from one timing to the next, and failures.
class SimulatedMachine {
public:
    SimulatedMachine(const Assignment& assignment, unsigned seed);

    void begin_day();
    RunResults run(Store& store, const std::vector<SubmissionHistory>& submissions,
                   SeriesOrder order);
    /// Gives each pending submission a result, which may be a failure of the machine.
    void judge(Store& store);
    /// Those in `judged_now` can still lose their verdicts.
    void settle(Store& store, const std::set<SubmissionId>& judged_now = {});

    Machine machine;

private:
    double between(double least, double most);
    Timing timing_at(double speed, double noise);

    const Assignment& assignment_;
    std::mt19937 random_;
    double pace_ = 1;
};

} // namespace espgrade::test
