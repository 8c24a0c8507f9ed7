// Times the calls of one worker process. The caller has to hold the device alone, and has to call
// unlock_device() before it lets go of the device.
#pragma once

#include "harness/judge/check.hpp"
#include "harness/timing/speed_notes.hpp"
#include "harness/timing/stopping_rule.hpp"
#include "harness/timing/timed_problems.hpp"
#include "harness/timing/waiting_workers.hpp"

namespace espgrade {

struct TimedRun {
    Outcome outcome;
    Timing timing; ///< Empty after a fault, or if the code was too slow.
    TimedCall last_call;
    /// The code failed while its waits may have been skipped. See run/worker/habits.hpp.
    bool may_have_failed_by_shortcut = false;
    std::map<std::string, double> yardstick_seconds{}; ///< Of one call, by case.
};

class CallTimer {
public:
    /// Each case gets a warm-up and then `samples` samples, or fewer if they are slow. A sample is
    /// one call or a burst of calls.
    explicit CallTimer(const JudgeContext& context, Inputs inputs = Inputs::unseen,
                       int samples = 3);

    /// Makes the first problems, ahead of a timing.
    void make_problems() const { problems_.make_first(); }
    /// Starts the keeper, and workers for these references and submissions, which will then run
    /// `untimed` first. A failure is ignored here, as the timing will meet it again.
    void start_ahead(std::span<const Module> references, std::span<const Module> submissions,
                     std::span<const Case> untimed);

    /// Times the yardstick, or the copy reference if the task has none. This calibrates the clock,
    /// and the first call also chooses the clock, so call it before timing a submission.
    Timing time_yardstick();
    /// Times a reference whose output is not an answer, such as the copy.
    Timing time_unchecked(const Module& reference);
    /// Checks `untimed` first, and then every timed call.
    TimedRun time_submission(const Module& module, int process, std::span<const Case> untimed = {});

    /// Makes the harness time single calls by the host's clock. Call it before any timing.
    void forgo_keeper(std::string reason);
    [[nodiscard]] ClockKind clock() const;
    /// Empty if the keeper times the calls.
    [[nodiscard]] const std::string& why_no_keeper() const { return why_no_keeper_; }
    /// Empty unless the timed cases are too short for the clock that this card leaves.
    [[nodiscard]] const std::string& why_unranked() const { return why_unranked_; }
    /// How many of the programs on the card belong to this timer, between two timings.
    [[nodiscard]] unsigned own_programs() const {
        return waiting_.size() + (problems_.has_keeper_running() ? 1 : 0);
    }
    void unlock_device();

private:
    /// A burst that counts as a sample.
    struct TimedBurst {
        const Case* test_case;
        int calls;
        Call call;
        Seconds fastest_alone;
    };

    struct BurstRun {
        std::vector<TimedBurst> bursts;
        /// The calls were so short that the process has to start again.
        bool needs_more_room = false;
    };

    /// Makes and checks a burst. Returns nothing if no further burst can follow.
    using MakeBurst = std::function<std::optional<Call>(const Burst&)>;

    /// Adds the case's bursts to `run`. Returns false if `make` has refused to go on.
    bool sample_case(const Case& test_case, const StoppingRule& rule, const MakeBurst& make,
                     BurstRun& run);
    std::vector<TimedBurst> time_reference(const Module& reference, bool is_checked);
    void calibrate(std::span<const TimedBurst> bursts);

    [[nodiscard]] Seconds charged_for(const Case& test_case, const Call& call) const;
    [[nodiscard]] Timing timing_of(std::span<const TimedBurst> bursts, int process) const;

    struct ProcessRequest {
        int process;
        std::span<const Case> untimed{};
        bool forgives_habits = false;
    };

    [[nodiscard]] StoppingRule rule_for_a_case() const;
    [[nodiscard]] std::vector<Case> with_timed_cases(std::span<const Case> untimed) const;
    /// Returns nothing if the process has to start again, with room for longer bursts.
    std::optional<TimedRun> attempt_timing(const Module& module, const ProcessRequest& request);
    /// Calls attempt_timing, and again if the process is killed from outside or refused memory.
    TimedRun time_process(const Module& module, const ProcessRequest& request);

    const JudgeContext& context_;
    int samples_;
    TimedProblems problems_;
    WaitingWorkers waiting_;
    bool has_chosen_clock_ = false;
    std::string why_no_keeper_;
    std::string why_unranked_;
    std::map<std::string, Seconds> read_backs_; ///< The yardstick's, by case.
    /// For each of the yardstick's bursts, how much more the card's clock has read than CUDA's
    /// events. That is the time for switching contexts.
    std::vector<double> switch_readings_;
    Seconds switch_time_{0};
};

/// Without a keeper, a worker could say "computed" early. So a call is charged at least the time
/// until its outputs have arrived, less the time that the yardstick's outputs take to arrive.
Seconds charged_time(const Call& call, Seconds read_back);

/// Code that reads a burst's slots out of the worker's memory could run the calls side by side. So
/// a call that is clearly quicker in a burst than alone is charged as if it had been made alone.
Seconds held_to_lone_call(Seconds in_burst, Seconds alone, ClockKind clock);

/// Says why the host's clock cannot rank calls that compute and transfer data for these times.
/// Returns an empty text if it can.
std::string host_clock_refusal(Seconds compute, Seconds transfer);

} // namespace espgrade
