#pragma once

#include "harness/run/keeper_process.hpp"
#include "reference/solved_problem.hpp"

#include <map>

namespace espgrade {

Layout layout_of(const Case& recipe);

/// What one problem of the case takes in the keeper's own memory, and as much on the host.
std::size_t stored_bytes_of(const Case& recipe);

/// A keeper, and the Coulomb problems that it holds.
class KeptProblems {
public:
    explicit KeptProblems(const Platform& platform) : keeper(platform) {}

    /// Add all before a worker starts, as it may take what memory is left. A second time is free.
    void add(const SharedProblem& solved);
    [[nodiscard]] const SlotPlan& plan_of(const SharedProblem& solved) const {
        return plans_.at(solved);
    }

    KeeperProcess keeper;

private:
    std::map<SharedProblem, SlotPlan> plans_;
};

} // namespace espgrade
