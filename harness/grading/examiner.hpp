// The one path from sources to a result, for `check` and `grade` alike.
#pragma once

#include "harness/timing/device_turn.hpp"
#include "harness/timing/steadiness.hpp"
#include "harness/timing/stopwatch.hpp"

namespace espgrade {

/// A self-check times less often, and only warns of a busy device.
enum class Purpose : std::uint8_t { self_check, grading };

struct Candidate {
    Result result{};
    /// Kept while there is more to run.
    Module module{};
    /// It ran out of time or memory beside others, or was killed, or a check broke off, and none of
    /// these may decide a verdict. There is no result yet.
    bool awaits_run_alone = false;

    [[nodiscard]] bool awaits_timing() const { return !module.path.empty() && !awaits_run_alone; }
};

/// A MachineError becomes a machine_error in the result, unless a method says otherwise.
class Examiner {
public:
    struct Listeners {
        Notify notify;
        std::function<void(const Timing&)> on_yardstick = [](const Timing&) {};
    };

    Examiner(const Platform& platform, const Course& course, Seeds seeds, Purpose purpose,
             Listeners listeners);

    /// Builds a submission and runs `cases`. Several threads may call at once.
    Candidate screen_among_others(const Sources& sources, std::span<const Case> cases,
                                  const Waivers& waivers);
    /// For a candidate that awaits it.
    Candidate screen_alone(const Sources& sources, Module module, std::span<const Case> cases);
    /// The one, and the other if need be.
    Candidate screen(const Sources& sources, std::span<const Case> cases);
    /// Makes the maps that the timing of so many will need. Meant to run beside their screening,
    /// which leaves a GPU mostly idle.
    void prepare_timing(std::size_t submissions);
    /// Runs the large cases, and times one process of each, with the device to itself.
    void measure(std::span<Candidate> candidates);
    /// How many to give measure() at once.
    [[nodiscard]] std::size_t timings_in_a_row() const;
    /// Screens and measures.
    Result examine(const Sources& sources);

    /// Times modules in rounds, so that whatever changes over time meets them all. `all` holds the
    /// first round of each, or of none. Unsteady ones get extra rounds. Throws a MachineError.
    void time_interleaved(std::span<const Module> modules, std::span<Measured> all);

    /// The result of a submission that has this outcome.
    [[nodiscard]] Result result_of(Outcome outcome) const;
    /// Empty until something has been timed.
    [[nodiscard]] std::optional<double> yardstick_speed() const;
    [[nodiscard]] const Bench& bench() const { return bench_; }

private:
    void take_turn(std::optional<DeviceTurn>& turn, LockMode mode);
    /// Compiles only if `module` is not built yet. Throws a MachineError.
    Outcome build_and_screen(const Sources& sources, Module& module, std::span<const Case> cases,
                             LockMode mode);
    [[nodiscard]] Candidate candidate_of(Module module, Outcome outcome) const;
    [[nodiscard]] bool needs_round(int round, const Measured& so_far) const;
    void time_round(std::string_view name, std::span<const std::size_t> order,
                    const std::function<Measured(std::size_t)>& time_one, std::span<Measured> all);
    void time_extra_rounds(std::span<const Module> modules, std::span<Measured> all);
    void keep_steady(std::size_t count, const Steadiness::Measure& measure);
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
    std::once_flag said_waiting_;
};

} // namespace espgrade
