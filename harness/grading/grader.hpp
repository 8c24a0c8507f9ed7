// The one way from a job to its facts, for `check`, `grade`, `serve` and `work` alike. Start at
// Grader::run.
#pragma once

#include "harness/grading/device_schedule.hpp"
#include "harness/grading/job.hpp"
#include "harness/grading/machine_proof.hpp"
#include "harness/grading/yardstick_check.hpp"

namespace espgrade {

struct GraderOptions {
    Purpose purpose = Purpose::self_check;
    Seeds seeds{};
    Notify notify = [](std::string_view) {};
    /// Gets each timing of the yardstick, from any thread.
    Timer::OnYardstick on_yardstick = [](const Timing&) {};
    /// Somebody waits for each verdict, as at the server, so a quick verdict matters more than a
    /// quick class. The verdicts are stored, even those of a self-check.
    bool is_live = false;
    bool watches_margins = false; ///< See JudgeContext.
};

/// An accepted job that is to be timed again, in interleaved rounds with others.
struct JobInRounds {
    Job job;
    /// Whether a fault in the rounds can still become its verdict.
    bool is_first_judging = false;
    Timing earlier_rounds{}; ///< Taken with the same other entrants, if any.
};

struct Rounds {
    std::vector<Timing> yardstick_timings;
    std::vector<Facts> facts{}; ///< One for each entrant.
};

/// Judges jobs on one device, with the inputs of one seed. Any thread may call.
class Grader {
public:
    Grader(const Platform& platform, Assignment assignment, GraderOptions options = {});

    /// A MachineError becomes the verdict machine_error.
    Facts run(Job job);
    /// Times the entrants in interleaved rounds. Between two timings, it leaves the device to
    /// others for as long as `must_give_way` returns true. `on_round` gets the speeds so far, after
    /// every round but the last. Throws a MachineError.
    Rounds time_together(
        std::vector<JobInRounds> entrants, int cores,
        const std::function<bool()>& must_give_way = {},
        const std::function<void(Rounds)>& on_round = [](const Rounds&) {});

    [[nodiscard]] const JudgeContext& context() const { return context_; }
    DeviceSchedule& schedule() { return schedule_; }

private:
    /// A job on its way through the stages.
    struct Run {
        Job job;
        DeviceSchedule::Place place;
        /// Only a job that is alone on the device has this. It lets the job use a HeadStart.
        std::unique_ptr<DeviceSchedule::TimerLoan> loan{};
    };

    void start_early_work(Run& run);
    /// Calls run_stages() by way of try_small_cases(), and again alone if that is needed.
    Outcome check_small_cases(Run& run);
    Outcome try_small_cases(Run& run, LockMode mode);
    Outcome run_stages(Run& run, LockMode mode);
    TimedRun time(Run& run);
    /// Adds the hints. Returns a profile if the job wants one.
    std::optional<Profile> explain_speed(const Job& job, TimedRun& measured);
    Facts facts_of(Job job, TimedRun measured);

    /// Sets the job's module, unless it has one. `begin_head_start` is called before the long part
    /// of that work, and then takes the turn on the device.
    std::optional<Fault> compile(Job& job, LockMode mode,
                                 const std::function<void()>& begin_head_start = {});
    [[nodiscard]] std::vector<Case> first_cases(const Job& job) const;
    /// Tells a hang from slowness, and confirms a fault. Throws a MachineError.
    void conclude_timing(const Job& job, Outcome& outcome);
    /// Turns an outcome that was too slow on a large case into a time_limit, if the code hangs
    /// there.
    void tell_hang_from_slowness(const Job& job, Outcome& outcome);
    /// Throws a MachineError if the fault may be the machine's or the task's own.
    void confirm_fault(const Outcome& outcome, std::span<const Case> cases);
    /// Where cases earn points by themselves, a submission that fails needs a sure verdict on each.
    /// This runs every case without one alone, with the full time limit and the sanitizers.
    void judge_each_case(Run& run, Outcome& outcome);
    /// Runs those of `cases` that a fault has kept from running.
    void check_past_fault(const Job& job, std::span<const Case> cases, Outcome& outcome);
    /// A flag for the instructor, if the fault may come from added cases that do not suit the task.
    std::optional<Note> excuse_for_added_cases(const Outcome& outcome, const Module& module);
    [[nodiscard]] Outcome machine_failure(std::string_view cause) const;
    DeviceLock lock_device(LockMode mode);
    std::unique_ptr<Timer> make_timer();

    Assignment assignment_;
    GraderOptions options_;
    ProblemCache problems_;
    JudgeContext context_;
    MachineProof machine_proof_{context_.platform, assignment_};
    YardstickCheck yardstick_check_{context_};
    std::once_flag said_waiting_;
    std::once_flag made_public_grader_;
    std::unique_ptr<Grader> public_grader_;
    /// While entrants are timed together, the yardstick's timings go here.
    std::vector<Timing>* yardsticks_of_rounds_ = nullptr;
    DeviceSchedule schedule_;
};

} // namespace espgrade
