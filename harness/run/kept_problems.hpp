#pragma once

#include "harness/run/keeper_process.hpp"
#include "harness/task/problem.hpp"

#include <map>

namespace espgrade {

/// A keeper, and the problems that it holds.
class KeptProblems {
public:
    explicit KeptProblems(const Platform& platform) : keeper(platform) {}

    /// Add all before a worker starts, as it may take what memory is left. A second time is free.
    void add(const SharedProblem& problem);
    [[nodiscard]] const SlotPlan& plan_of(const SharedProblem& problem) const {
        return plans_.at(problem);
    }

    KeeperProcess keeper;

private:
    std::map<SharedProblem, SlotPlan> plans_;
};

} // namespace espgrade
