// Times the calls of one worker process. The caller has to hold the device alone, and has to call
// unlock_device() before it lets go of the device.
#pragma once

#include "harness/judge/check.hpp"
#include "harness/timing/hints.hpp"
#include "harness/timing/timed_problems.hpp"

namespace espgrade {

struct TimedRun {
    Outcome outcome;
    Timing timing; ///< Empty after a fault, or if the code was too slow.
    TimedCall last_call;
};

class CallTimer {
public:
    /// Each case gets a warm-up and then `samples` samples. A sample is one call or a burst of
    /// calls, and every call gets inputs that its process has not seen. Bursts are kept short
    /// enough for their problems to fit into `host_bytes`.
    CallTimer(const JudgeContext& context, int samples,
              std::size_t host_bytes = room_on_the_host());

    /// Times the yardstick, or the copy reference if the task has none. This calibrates the clock,
    /// and the first call also chooses the clock, so call it before timing a submission.
    Timing time_yardstick();
    /// The same, while a compiler is running. Returns no samples if the host's clock is in use,
    /// which the compiler would disturb, or if the calls are so short that more problems would have
    /// to be made.
    Timing time_yardstick_if_quick();
    /// Starts the keeper ahead of the first timing. A failure is ignored here, as that timing will
    /// meet it again.
    void start_keeper();
    /// Times a reference whose output is not an answer, such as the copy.
    Timing time_unchecked(const Module& reference);
    /// Checks `untimed` first, and then every timed call.
    TimedRun time_submission(const Module& module, int process, std::span<const Case> untimed = {});
    /// Times a further process. Steady code gets only enough samples to confirm `earlier`.
    TimedRun time_again(const Module& module, int process, const Timing& earlier);
    /// Takes so many samples of each case, however slow the code is, as far as the memory for
    /// bursts allows.
    TimedRun time_exactly(const Module& module, int process, int samples);
    /// The most samples that time_exactly() can take. Each call needs its own problem, and they all
    /// stay in memory.
    [[nodiscard]] int most_calls() const;

    /// Makes the harness time single calls by the host's clock. Call it before any timing.
    void forgo_keeper(std::string reason);
    /// Empty if the keeper times the calls.
    [[nodiscard]] const std::string& why_no_keeper() const { return why_no_keeper_; }
    /// Empty unless the timed cases are too short for the clock that this card leaves.
    [[nodiscard]] const std::string& why_unranked() const { return why_unranked_; }
    /// How many of the programs on the card belong to this timer, between two timings.
    [[nodiscard]] unsigned own_programs() const { return problems_.has_keeper_running() ? 1 : 0; }
    void unlock_device() { problems_.stop_keeper(); }

private:
    /// The yardstick's times on one case.
    struct YardstickTimes {
        Seconds burst;
        Seconds read_back;
    };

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

    /// When a case has had enough samples.
    struct SampleLimits {
        int samples;
        Seconds time = Seconds::max();
        double steady_share = 0;
        int process = 0;
        Timing earlier{}; ///< This case's samples in other processes, for judging steadiness.
    };

    /// Adds the case's bursts to `run`. Returns false if `make` has refused to go on.
    bool sample_case(const Case& test_case, const SampleLimits& limits, const MakeBurst& make,
                     BurstRun& run);
    /// Returns nothing if the process has to start again, with room for longer bursts.
    std::vector<TimedBurst> attempt_reference(const Module& reference, bool is_checked);
    /// Returns nothing in the same case as attempt_reference().
    Timing attempt_yardstick();
    void calibrate(std::span<const TimedBurst> bursts);
    [[nodiscard]] ClockKind clock() const;
    [[nodiscard]] Seconds charged_for(const Case& test_case, const Call& call) const;
    [[nodiscard]] Timing timing_of(std::span<const TimedBurst> bursts, int process) const;

    struct ProcessRequest {
        int process;
        std::span<const Case> untimed{};
        std::optional<int> exact_samples{};
        Timing earlier{};
    };

    [[nodiscard]] SampleLimits limits_for(const Module& module, const Case& test_case,
                                          const ProcessRequest& request) const;
    /// Returns nothing if the process has to start again, with room for longer bursts.
    std::optional<TimedRun> attempt_timing(const Module& module, const ProcessRequest& request);
    /// Calls attempt_timing, and again if the process is killed from outside or refused memory.
    TimedRun time_process(const Module& module, const ProcessRequest& request);

    const JudgeContext& context_;
    int samples_;
    TimedProblems problems_;
    bool has_chosen_clock_ = false;
    std::string why_no_keeper_;
    std::string why_unranked_;
    std::map<std::string, YardstickTimes> yardstick_times_;
    /// For each of the yardstick's bursts, how much more the card's clock has read than CUDA's
    /// events. That is the time for switching contexts.
    std::vector<double> switch_readings_;
    Seconds switch_time_{0};
};

/// Without a keeper, a worker could say "computed" early. So a call is charged at least the time
/// until its outputs have arrived, less the time that the yardstick's outputs take to arrive.
Seconds charged_time(const Call& call, Seconds read_back);

/// Says why the host's clock cannot rank calls that compute and transfer data for these times.
/// Returns an empty text if it can.
std::string host_clock_refusal(Seconds compute, Seconds transfer);

} // namespace espgrade
