// The one path from sources to a result, for `check` and `grade` alike.
#pragma once

#include "harness/timing/steadiness.hpp"
#include "harness/timing/stopwatch.hpp"

namespace espgrade {

/// A self-check times less often, and only warns of a busy device.
enum class Purpose : std::uint8_t { self_check, grading };

struct Candidate {
    Result result;
    /// Kept while the submission is faultless, and can be timed here.
    std::optional<Module> module;
};

/// A MachineError becomes a machine_error in the result, unless a method says otherwise.
class Examiner {
public:
    struct Listeners {
        Notify notify;
        std::function<void(const Timing&)> on_yardstick = [](const Timing&) {};
    };

    Examiner(const Platform& platform, const Course& course, std::string secret, Purpose purpose,
             Listeners listeners);

    /// Builds a submission and runs `cases`. Several threads may call at once.
    Candidate screen(const Sources& sources, std::span<const Case> cases);
    /// Runs the large cases and times it, with the device to itself. Does nothing without a module.
    void measure(Candidate& candidate);
    /// Both steps.
    Result examine(const Sources& sources);

    /// Times modules in rounds, so that whatever changes over time meets them all. Throws a
    /// MachineError.
    std::vector<Measured> time_interleaved(std::span<const Module> modules);

    /// The result of a submission that has this outcome.
    [[nodiscard]] Result result_of(Outcome outcome) const;
    /// Empty until something has been timed.
    [[nodiscard]] std::optional<double> yardstick_speed() const;
    [[nodiscard]] const Bench& bench() const { return bench_; }

private:
    Candidate build_and_run(const Sources& sources, std::span<const Case> cases);
    Measured time_in_processes(const Module& module);
    void keep_steady(const std::function<bool()>& measure);
    double time_yardstick();
    [[nodiscard]] std::string disturbance() const;
    void comment_on_speed(const Module& module, const TimedCall& call, Result& result);
    [[nodiscard]] Result machine_failure(const std::exception& error) const;

    Oracle oracle_;
    Bench bench_;
    Purpose purpose_;
    Listeners listeners_;
    Stopwatch stopwatch_;
    Steadiness steadiness_;
    std::vector<double> yardstick_speeds_;
    std::optional<double> peak_speed_;
};

} // namespace espgrade
