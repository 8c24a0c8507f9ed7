// Decides when a job gets the device to itself.
//
// Jobs compile and run their small cases side by side, each in a thread of its own. A timing needs
// the device alone, and so does a second run after a time-out. Emptying the device for every such
// job would make a class slow. So these jobs wait for a lull, in which no other job is in the early
// stages, and are then timed in a row by one thread.
#pragma once

#include "harness/timing/timer.hpp"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <future>

namespace espgrade {

/// At the server, a run alone leaves so many cores to other jobs, so that quick verdicts still
/// come.
int cores_beside_run_alone();

/// Any thread may call.
class DeviceSchedule {
public:
    /// While this is held, no other job runs alone.
    using TurnAlone = std::unique_lock<std::mutex>;

    /// One job's place in the schedule, from its start to its end.
    class Place {
    public:
        explicit Place(DeviceSchedule& schedule);
        Place(const Place&) = delete;
        Place& operator=(const Place&) = delete;
        ~Place();

        /// Waits until at most so many other jobs are in the early stages.
        [[nodiscard]] TurnAlone wait_to_run_alone(int most_others);
        /// Waits until the module has been timed. Throws a MachineError.
        TimedRun time(const Module& module);

    private:
        void leave_early_stages();

        DeviceSchedule& schedule_;
        bool is_early_ = true;
    };

    /// Whoever holds this is the only user of the timer.
    struct TimerLoan {
        std::unique_lock<std::mutex> lock;
        Timer& timer;
    };

    /// A timing waits at most `patience` for a lull.
    DeviceSchedule(const JudgeContext& context, std::function<std::unique_ptr<Timer>()> make_timer,
                   Seconds patience);

    std::unique_ptr<TimerLoan> borrow_timer();
    /// Returns null unless the caller's job is the only one.
    std::unique_ptr<TimerLoan> borrow_timer_if_alone();
    /// Times the module without waiting for a lull. Throws a MachineError.
    TimedRun time_at_once(const TimerLoan& loan, const Module& module);
    /// Has the problems for the timing made in the background, the first time that it is called.
    void prepare_timing();
    /// Gives later timings inputs that no job has seen yet.
    void renew_timed_inputs();

    /// The jobs that have left the early stages, and so need no core.
    [[nodiscard]] int jobs_waiting() const { return jobs_ - early_jobs_; }
    /// Whether a timing or a run alone is going on, or is about to.
    [[nodiscard]] bool is_device_taken();
    /// Whether a job runs alone, or waits to do so.
    [[nodiscard]] bool is_run_alone_wanted();
    /// That of the latest timing. 0 before the first, and if the task has no yardstick.
    [[nodiscard]] double yardstick_speed() const { return yardstick_speed_; }

private:
    struct Request {
        Module module;
        std::promise<TimedRun> answer{};
        Clock::time_point made_at = Clock::now();
    };

    void serve_requests(const std::stop_token& stop);
    bool await_requests(const std::stop_token& stop);
    void give_way_if_idle(Clock::time_point& idle_since);
    std::vector<Request> next_row(std::size_t most);
    bool try_to_time(std::span<Request> row, std::exception_ptr& error);
    void time_row(std::span<Request> row);

    const JudgeContext& context_;
    std::function<std::unique_ptr<Timer>()> make_timer_;
    Seconds patience_;

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::atomic<int> jobs_ = 0;
    std::atomic<int> early_jobs_ = 0;
    std::atomic<int> waiting_to_run_alone_ = 0;
    std::deque<Request> requests_;
    std::once_flag prepared_;
    std::atomic<bool> is_timing_ = false;
    std::atomic<bool> have_inputs_been_seen_ = false;
    std::atomic<bool> needs_new_inputs_ = false;
    std::atomic<double> yardstick_speed_ = 0;

    std::mutex alone_mutex_;
    std::mutex timer_mutex_;
    std::unique_ptr<Timer> timer_ = make_timer_();
    std::jthread preparing_;
    std::jthread timing_{[this](const std::stop_token& stop) { serve_requests(stop); }};
};

} // namespace espgrade
