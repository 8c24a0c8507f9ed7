#pragma once

#include "harness/judge/outcome.hpp"

#include <mutex>
#include <set>

namespace espgrade {

/// An instructor's own task may be wrong itself, and would then fail every right solution. So its
/// yardstick has to pass the cases on which a student is about to fail.
class YardstickCheck {
public:
    explicit YardstickCheck(const JudgeContext& context) : context_(context) {}

    /// Throws a TaskFailure if it does not. Any thread may call, but not while it holds the device.
    void require_right_on(std::span<const Case> cases);

    /// Says how it fails an added case, or returns nothing. Such a task relies on a promise that it
    /// does not state, and its students may too.
    std::string failure_on_added_cases();

private:
    [[nodiscard]] bool has_own_yardstick() const;

    const JudgeContext& context_;
    std::mutex mutex_;
    std::set<std::string> checked_cases_;
    std::string failure_;
    std::optional<std::string> added_failure_;
};

} // namespace espgrade
