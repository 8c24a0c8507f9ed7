// The time stage: who is timed when and how often, with the device to oneself.
#pragma once

#include "harness/timing/call_timer.hpp"
#include "harness/timing/quiet_device.hpp"

namespace espgrade {

/// A student's own check repeats its inputs, and only warns of a busy device.
enum class Purpose : std::uint8_t { self_check, grading };

/// A timer keeps its turn on the device after a timing, as each new turn needs a new keeper, which
/// has to be given all the problems again. So its owner has to call unlock_device() when somebody
/// else waits. Every method may throw a MachineError.
class Timer {
public:
    using OnYardstick = std::function<void(const Timing&)>;

    Timer(const JudgeContext& context, Purpose purpose, Inputs inputs, Notify notify,
          OnYardstick on_yardstick);

    /// Makes the first problems that the timing will need. A GPU is mostly idle while submissions
    /// compile.
    void prepare();
    /// Checks the large cases and times one process of each module, with notes on its speed.
    std::vector<TimedRun> time_once(std::span<const Module> modules);
    /// Times modules in rounds, so that whatever changes over time meets them all, until each meets
    /// the stopping rule. `all` holds their earlier rounds, if any, and receives the results.
    /// Between two rows, the timer leaves the device free for as long as `must_give_way` returns
    /// true. It calls `on_round` between two rounds.
    void time_interleaved(std::span<const Module> modules, std::span<TimedRun> all,
                          const std::function<bool()>& must_give_way,
                          const std::function<void()>& on_round);

    /// Gets the device to oneself. The keeper runs only during a turn.
    void lock_device();
    void unlock_device();
    [[nodiscard]] bool is_device_awaited() const { return turn_ && turn_->is_awaited(); }

    // These two are for a student's check that has taken its turn while the compiler runs.
    /// Makes the problems, and starts the keeper and the workers. `awaited` has no path yet,
    /// unless it is in Python.
    void prepare_in_turn(const Module& awaited);
    /// Does nothing if the compiler would disturb it.
    void time_references_ahead();

    /// How many modules may be timed between two timings of the yardstick.
    [[nodiscard]] std::size_t timings_in_a_row() const;
    /// Empty until something has been timed, and if the task has no yardstick.
    [[nodiscard]] std::optional<double> yardstick_speed() const;

private:
    Seconds time_row(std::span<const std::size_t> row, std::span<const Module> modules,
                     std::span<TimedRun> all);
    /// `measure` gets each index of `modules`, whose processes will run `untimed` first.
    void keep_steady(std::span<const Module> modules, std::span<const Case> untimed,
                     const DriftGuard::Measure& measure);
    double time_yardstick();
    [[nodiscard]] bool lacks_copy_speed() const;
    /// The yardstick and the copy, unless they have been timed.
    [[nodiscard]] std::vector<Module> untimed_references() const;
    [[nodiscard]] std::string disturbance() const;
    [[nodiscard]] std::string ranking_refusal() const;
    /// Of a reference that is no solution, such as the copy. It needs a turn.
    double unchecked_speed(const std::string& reference);
    /// 0 if it fails, since no submission may suffer for that.
    double reference_speed(const std::string& name);
    std::optional<Note> flag_above_references(double speed);
    void add_speed_notes(TimedRun& measured);

    const JudgeContext& context_;
    Purpose purpose_;
    Notify notify_;
    OnYardstick on_yardstick_;
    std::optional<DeviceLock> turn_;
    CallTimer call_timer_;
    DriftGuard drift_guard_;
    std::vector<double> yardstick_speeds_;
    std::map<std::string, std::vector<double>> yardstick_seconds_; ///< By case.
    std::optional<double> copy_speed_;
    std::map<std::string, double> reference_speeds_;
};

} // namespace espgrade
