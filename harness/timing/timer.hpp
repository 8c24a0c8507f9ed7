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

    /// While one exists, timings share a turn on the device until somebody else waits for it. Each
    /// new turn needs a new keeper, which has to be given all the problems again.
    class DeviceSession {
    public:
        explicit DeviceSession(Timer& timer) : timer_(timer) { ++timer_.sessions_; }
        DeviceSession(const DeviceSession&) = delete;
        DeviceSession& operator=(const DeviceSession&) = delete;
        ~DeviceSession() {
            if (--timer_.sessions_ == 0) {
                timer_.unlock_device();
            }
        }

    private:
        Timer& timer_;
    };

    Timer(const JudgeContext& context, Purpose purpose, Notify notify, OnYardstick on_yardstick);

    /// Makes the problems that the timing will need. A GPU is mostly idle while submissions
    /// compile.
    void prepare();
    /// Checks the large cases and times one process of each module, with notes on its speed.
    std::vector<TimedRun> time_once(std::span<const Module> modules);
    /// Times modules in rounds, so that whatever changes over time meets them all. `all` receives
    /// the results; on entry, every element holds a first round, or none does. Unsteady ones get
    /// extra rounds. Between two rows, it leaves the device free while `must_give_way` says so.
    void time_interleaved(std::span<const Module> modules, std::span<TimedRun> all,
                          std::function<bool()> must_give_way = {});

    /// Gets the device to oneself, within a DeviceSession. The keeper runs only during a turn.
    void lock_device();
    /// Within a DeviceSession, it has to come before any other DeviceLock, which would wait for
    /// ever.
    void unlock_device();
    [[nodiscard]] bool is_device_awaited() const { return turn_ && turn_->is_awaited(); }

    // These two are for a student's check that has taken its turn early.
    /// Makes the problems, and starts the keeper.
    void prepare_in_turn();
    /// Does nothing if that would take long.
    void time_yardstick_ahead();

    /// How many modules may be timed between two timings of the yardstick.
    [[nodiscard]] std::size_t timings_in_a_row() const;
    /// Empty until something has been timed, and if the task has no yardstick.
    [[nodiscard]] std::optional<double> yardstick_speed() const;

private:
    [[nodiscard]] bool needs_round(int round, const Module& module, const TimedRun& so_far) const;
    void time_round(std::string_view name, std::span<const std::size_t> order,
                    const std::function<TimedRun(std::size_t)>& time_one, std::span<TimedRun> all);
    void time_extra_rounds(std::span<const Module> modules, std::span<TimedRun> all);
    void keep_steady(std::size_t count, const DriftGuard::Measure& measure);
    double time_yardstick();
    double note_yardstick(const Timing& timing);
    [[nodiscard]] std::string disturbance() const;
    [[nodiscard]] std::string ranking_refusal() const;
    /// Of a reference that is no solution, such as the copy. It needs a turn.
    double unchecked_speed(const std::string& reference);
    /// 0 if it fails, since no submission may suffer for that.
    double reference_speed(const std::string& name);
    std::optional<Note> flag_above_references(double speed);
    void add_speed_notes(const Module& module, TimedRun& measured);

    const JudgeContext& context_;
    Purpose purpose_;
    Notify notify_;
    OnYardstick on_yardstick_;
    std::optional<DeviceLock> turn_;
    CallTimer call_timer_;
    DriftGuard drift_guard_;
    std::vector<double> yardstick_speeds_;
    std::optional<double> copy_speed_;
    std::map<std::string, double> reference_speeds_;
    int sessions_ = 0;
    std::function<bool()> must_give_way_;
};

} // namespace espgrade
