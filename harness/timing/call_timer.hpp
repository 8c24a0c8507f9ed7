// The timed calls of one process. The caller holds the device alone.
#pragma once

#include "harness/judge/check.hpp"
#include "harness/timing/hints.hpp"

namespace espgrade {

struct TimedRun {
    Outcome outcome;
    Timing timing; ///< Empty after a fault, or if it was too slow.
    TimedCall last_call;
};

class CallTimer {
public:
    /// `calls` for each case, after a warm-up. Every one has atoms that its process has not seen.
    CallTimer(const JudgeContext& context, int calls) : context_(context), calls_(calls) {}

    /// Call it before timing a submission, as it also measures how long reading a map back takes.
    Timing time_yardstick();
    /// Times a reference whose output is not a map, such as the one that takes only roots.
    [[nodiscard]] Timing time_unchecked(const Module& reference) const;
    /// Checks `untimed` first, and then every timed map.
    [[nodiscard]] TimedRun time_submission(const Module& module, int process,
                                           std::span<const Case> untimed = {}) const;
    /// Makes exactly `calls` calls per case, however slow. The ProblemCache must have their
    /// expected maps already.
    [[nodiscard]] TimedRun time_exactly(const Module& module, int process, int calls) const;
    /// The limit for time_exactly(). Each call needs an expected map of its own, and they all stay
    /// in memory.
    [[nodiscard]] int most_calls() const;

private:
    /// The yardstick's times on one case.
    struct YardstickTimes {
        Seconds call;
        Seconds read_back;
    };

    [[nodiscard]] TimedRun attempt_timing(const Module& module, int process,
                                          std::span<const Case> untimed,
                                          std::optional<int> exact_calls) const;
    /// Calls attempt_timing, and again if the process is killed from outside.
    [[nodiscard]] TimedRun time_process(const Module& module, int process,
                                        std::span<const Case> untimed,
                                        std::optional<int> exact_calls) const;

    const JudgeContext& context_;
    int calls_;
    std::map<std::string, YardstickTimes> yardstick_times_;
};

/// A worker may say "computed" early. So a call is charged until its map has arrived, less what the
/// yardstick's map takes to arrive, if that comes to more.
Seconds charged_time(const Call& call, Seconds read_back);

} // namespace espgrade
