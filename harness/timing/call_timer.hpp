// The timed calls of one process. The caller holds the device alone, and calls unlock_device()
// before it lets go.
#pragma once

#include "harness/judge/check.hpp"
#include "harness/timing/hints.hpp"
#include "harness/timing/timed_problems.hpp"

namespace espgrade {

struct TimedRun {
    Outcome outcome;
    Timing timing; ///< Empty after a fault, or if it was too slow.
    TimedCall last_call;
};

class CallTimer {
public:
    /// `samples` for each case, after a warm-up. A sample is a call or a burst of calls, and every
    /// call has inputs that its process has not seen. Bursts are kept so short that their problems
    /// fit `host_bytes`.
    CallTimer(const JudgeContext& context, int samples,
              std::size_t host_bytes = room_on_the_host());

    /// Call it before timing a submission. It calibrates the clock, and the first time chooses it.
    /// Without a yardstick, it times the copy.
    Timing time_yardstick();
    /// The same beside a compiler. Empty if that would disturb the clock, as it does the host's, or
    /// if the calls are so short that more problems would have to be made.
    Timing time_yardstick_if_quick();
    /// Saves the first timing from doing so. Whatever fails is left for that one to find.
    void start_keeper();
    /// Times a reference whose output is not an answer, such as the copy.
    Timing time_unchecked(const Module& reference);
    /// Checks `untimed` first, and then every timed call.
    TimedRun time_submission(const Module& module, int process, std::span<const Case> untimed = {});
    /// A further process, which steady code needs only to bear `earlier` out.
    TimedRun time_again(const Module& module, int process, const Timing& earlier);
    /// Takes so many samples of each case, however slow, as far as the memory for bursts allows.
    TimedRun time_exactly(const Module& module, int process, int samples);
    /// The limit for time_exactly(). Each call needs a problem of its own, and they all stay
    /// in memory.
    [[nodiscard]] int most_calls() const;

    /// Has the harness time single calls by the host's clock. It comes before any timing.
    void forgo_keeper(std::string reason);
    /// Empty if the keeper times the calls.
    [[nodiscard]] const std::string& why_no_keeper() const { return why_no_keeper_; }
    /// Empty unless the timed cases are too short for the clock that this card leaves.
    [[nodiscard]] const std::string& why_unranked() const { return why_unranked_; }
    /// How many of the card's programs are this timer's, between two timings.
    [[nodiscard]] unsigned own_programs() const { return problems_.has_keeper_running() ? 1 : 0; }
    void unlock_device() { problems_.stop_keeper(); }

private:
    /// The yardstick's times on one case.
    struct YardstickTimes {
        Seconds burst;
        Seconds read_back;
    };

    /// A burst that counts.
    struct TimedBurst {
        const Case* test_case;
        int calls;
        Call call;
        Seconds fastest_alone;
    };

    struct BurstRun {
        std::vector<TimedBurst> bursts;
        bool needs_more_room = false; ///< Its calls were so short that it has to start again.
    };

    /// Makes and checks a burst. Empty if no more can follow.
    using MakeBurst = std::function<std::optional<Call>(const Burst&)>;

    /// When a case has had enough samples.
    struct SampleLimits {
        int samples;
        Seconds time = Seconds::max();
        double steady_share = 0;
        int process = 0;
        Timing earlier{}; ///< Of this case in other processes, which count towards steadiness.
    };

    /// False if `make` has refused to go on.
    bool sample_case(const Case& test_case, const SampleLimits& limits, const MakeBurst& make,
                     BurstRun& run);
    /// Empty if it has to start again, with room for longer bursts.
    std::vector<TimedBurst> attempt_reference(const Module& reference, bool is_checked);
    /// Empty as attempt_reference is.
    Timing attempt_yardstick();
    void calibrate(std::span<const TimedBurst> bursts);
    [[nodiscard]] ClockKind clock() const;
    [[nodiscard]] Seconds charged_for(const Case& test_case, const Call& call) const;
    [[nodiscard]] Timing timing_of(std::span<const TimedBurst> bursts, int process) const;

    struct ProcessOrder {
        int process;
        std::span<const Case> untimed{};
        std::optional<int> exact_samples{};
        Timing earlier{};
    };

    [[nodiscard]] SampleLimits limits_for(const Module& module, const Case& test_case,
                                          const ProcessOrder& order) const;
    /// Empty if it has to start again, with room for longer bursts.
    std::optional<TimedRun> attempt_timing(const Module& module, const ProcessOrder& order);
    /// Calls attempt_timing, and again if the process is killed from outside or refused memory.
    TimedRun time_process(const Module& module, const ProcessOrder& order);

    const JudgeContext& context_;
    int samples_;
    TimedProblems problems_;
    bool has_chosen_clock_ = false;
    std::string why_no_keeper_;
    std::string why_unranked_;
    std::map<std::string, YardstickTimes> yardstick_times_;
    /// What the card's clock has read beyond CUDA events, in each of the yardstick's bursts.
    std::vector<double> switch_readings_;
    Seconds switch_time_{0};
};

/// Without a keeper, a worker may say "computed" early. So a call is charged until its outputs have
/// arrived, less what the yardstick's take to arrive, if that comes to more.
Seconds charged_time(const Call& call, Seconds read_back);

/// Why a clock on the host cannot rank calls that `compute` so long and `transfer` so long besides.
/// Empty if it can.
std::string host_clock_refusal(Seconds compute, Seconds transfer);

} // namespace espgrade
