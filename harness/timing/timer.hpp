// The time stage: who is timed when and how often, with the device to oneself.
#pragma once

#include "harness/timing/call_timer.hpp"
#include "harness/timing/quiet_device.hpp"

namespace espgrade {

/// A student's own check makes fewer calls, and only warns of a busy device.
enum class Purpose : std::uint8_t { self_check, grading };

/// Every method may throw a MachineError.
class Timer {
public:
    using OnYardstick = std::function<void(const Timing&)>;

    Timer(const JudgeContext& context, Purpose purpose, Notify notify, OnYardstick on_yardstick);

    /// Does in advance what the timing of so many submissions will need. A GPU is mostly idle while
    /// they compile.
    void prepare(std::size_t submissions);
    /// Checks the large cases and times one process of each module, with notes on its speed.
    std::vector<TimedRun> time_once(std::span<const Module> modules);
    /// Times modules in rounds, so that whatever changes over time meets them all. `all` receives
    /// the results; on entry, every element holds a first round, or none does. Unsteady ones get
    /// extra rounds.
    void time_interleaved(std::span<const Module> modules, std::span<TimedRun> all);

    /// For a ranking that was made final without the keeper. Later timings are taken as its own
    /// were, however short the cases. It comes before any timing.
    void keep_frozen_clock();

    /// How many modules may be timed between two timings of the yardstick.
    [[nodiscard]] std::size_t timings_in_a_row() const;
    /// Empty until something has been timed, and if the task has no yardstick.
    [[nodiscard]] std::optional<double> yardstick_speed() const;

private:
    /// The device to oneself. The keeper runs only within a turn.
    class Turn {
    public:
        explicit Turn(Timer& timer)
            : lock_(timer.context_.platform, LockMode::exclusive, timer.notify_),
              call_timer_(timer.call_timer_) {}
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;
        ~Turn() { call_timer_.end_turn(); }

    private:
        DeviceLock lock_;
        CallTimer& call_timer_;
    };

    [[nodiscard]] bool needs_round(int round, const TimedRun& so_far) const;
    void time_round(std::string_view name, std::span<const std::size_t> order,
                    const std::function<TimedRun(std::size_t)>& time_one, std::span<TimedRun> all);
    void time_extra_rounds(std::span<const Module> modules, std::span<TimedRun> all);
    void keep_steady(std::size_t count, const DriftGuard::Measure& measure);
    double time_yardstick();
    [[nodiscard]] std::string disturbance() const;
    [[nodiscard]] std::string ranking_refusal() const;
    /// Of a reference that is no solution, such as the copy. It needs a turn.
    double unchecked_speed(const std::string& reference);
    double peak_speed();
    void add_speed_notes(const Module& module, TimedRun& measured);

    const JudgeContext& context_;
    Purpose purpose_;
    Notify notify_;
    OnYardstick on_yardstick_;
    CallTimer call_timer_;
    DriftGuard drift_guard_;
    std::vector<double> yardstick_speeds_;
    std::optional<double> copy_speed_;
    std::optional<double> peak_speed_;
    bool has_frozen_clock_ = false;
};

} // namespace espgrade
