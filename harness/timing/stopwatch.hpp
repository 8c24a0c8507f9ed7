// The timed calls of one process. The caller holds the device alone.
#pragma once

#include "harness/diagnosis/hints.hpp"
#include "harness/judge/trial.hpp"

namespace espgrade {

struct Measured {
    Outcome outcome;
    Timing timing; ///< Empty after a fault, or if it was too slow.
    TimedCall last_call;
};

class Stopwatch {
public:
    /// `calls` for each case, after a warm-up. Every one has atoms that its process has not seen.
    Stopwatch(const Bench& bench, int calls) : bench_(bench), calls_(calls) {}

    /// Also learns how long reading a map back takes, so call it before timing a submission.
    Timing time_yardstick();
    /// For a reference whose map is not an answer.
    [[nodiscard]] Timing time_unchecked(const Module& reference) const;
    /// Checks `untimed` first, and then every timed map.
    [[nodiscard]] Measured time_submission(const Module& module, int process,
                                           std::span<const Case> untimed = {}) const;
    /// Makes all of `calls` for each case, however slow they are. The oracle has prepared them.
    [[nodiscard]] Measured time_exactly(const Module& module, int process, int calls) const;
    /// For time_exactly(): each call needs an expected map of its own, and they stay in memory.
    [[nodiscard]] int most_calls() const;

private:
    /// The yardstick's times on one case.
    struct Pace {
        Seconds call;
        Seconds read_back;
    };

    [[nodiscard]] Measured time_once(const Module& module, int process,
                                     std::span<const Case> untimed,
                                     std::optional<int> exact_calls) const;
    /// The same, and again if the process is killed from outside.
    [[nodiscard]] Measured time_process(const Module& module, int process,
                                        std::span<const Case> untimed,
                                        std::optional<int> exact_calls) const;

    const Bench& bench_;
    int calls_;
    std::map<std::string, Pace> paces_;
};

/// A worker may say "computed" early. So a call is charged until its map has arrived, less what the
/// yardstick's map takes to arrive, if that comes to more.
Seconds charged_time(const Call& call, Seconds read_back);

} // namespace espgrade
