// The check stage: runs a submission on cases, and judges every call.
#pragma once

#include "harness/judge/outcome.hpp"

namespace espgrade {

/// Of the remark that JudgeContext::watches_margins asks for.
constexpr const char* near_tolerance_code = "near_tolerance";

/// Runs `cases` in one process. It measures nothing, so several may run at once.
/// `waiting` is a worker that was started ahead for these cases, if there is one.
Outcome check(const JudgeContext& context, const Module& module, std::span<const Case> cases,
              std::unique_ptr<WorkerProcess> waiting = nullptr);

/// Those of the listed cases that have no verdict, because a fault ended the process before them.
std::vector<Case> cases_not_reached(const Module& module, std::span<const Case> cases,
                                    const Outcome& outcome);
/// Runs those cases in new processes, for a few seconds at most, and adds their verdicts.
void check_cases_not_reached(const JudgeContext& context, const Module& module,
                             std::span<const Case> cases, Outcome& outcome);

/// False if the submission is forgiven the case, or if it is an added one that the task's code
/// cannot make.
bool applies(const JudgeContext& context, const Module& module, const Case& test_case);

/// The small case whose accesses are most like a timed one's. Null if there is none.
const Case* traced_case(std::span<const Case> cases);

/// The emulator is so much slower than a GPU that only on a tiny case does it prove code slow.
bool is_tiny(const Case& test_case);

/// For one call.
Seconds time_limit_for(const Case& test_case, const JudgeContext& context);

/// Repeats `run` while a signal from outside ends it, three times in all. Code that brings the
/// signal on itself gets it every time, and keeps its fault.
Outcome run_until_not_killed(const Platform& platform, const std::function<Outcome()>& run);

/// A worker process with a submission, whose every call is judged. The timing uses it too.
class CheckedProcess {
public:
    CheckedProcess(const JudgeContext& context, const Module& module, std::span<const Case> cases,
                   WorkerOptions options = {}, std::unique_ptr<WorkerProcess> waiting = nullptr);

    /// Makes one call and judges it. Empty after a fault, when no further call is possible. A wrong
    /// answer allows further calls, as more of them make a better diagnosis.
    std::optional<Call> call_and_judge(const SharedProblem& problem) {
        return call_and_judge({{&problem, 1}, problem});
    }
    std::optional<Call> call_and_judge(const Burst& burst);
    [[nodiscard]] bool is_faultless() const { return !outcome_.has_failed(); }

    /// Makes the calls that the case needs, if it applies. False if no further case can follow.
    bool check_case(const Case& test_case);

    /// False, with a fault, if the source does not compile with this case's macros.
    bool require_build_for(const Case& test_case);

    /// Has the emulator look for slow accesses in this case.
    void trace(const Case& test_case) { traced_case_ = test_case.name; }

    /// Checks the rule of a GPU's tracks that several blocks of several threads do the work. It has
    /// to be the last call.
    void require_parallel_work(const Case& test_case);

    /// Ends the process.
    Outcome conclude();

private:
    void judge_early_exit(const EarlyExit& stop, const CallRecord& record, const Case& test_case);
    void judge_unfinished_call(const Call& call, const EarlyExit& stop, const Case& test_case);
    /// True if the answer is wrong for a reason that a GPU may not share.
    bool judge_findings(const Call& call, const Case& test_case, bool is_wrong);
    bool may_be_simulators_rounding(const Problem& problem, const Call& call);
    void judge_side_effects(const Call& call, const Case& test_case, bool is_wrong);
    void judge_cuda_errors(const CallRecord& record, const Case& test_case, bool is_wrong);
    void judge_opencl_errors(const Call& call, const Case& test_case, bool went_wrong);
    void watch_margin(const Problem& problem, const Outputs& outputs);
    void fail(Fault fault, const Case& test_case);
    void require_sound_device() const;

    const JudgeContext& context_;
    const Module& module_;
    std::unique_ptr<WorkerProcess> worker_;
    Outcome outcome_;
    Outputs previous_outputs_;
    SharedProblem
        previous_right_; ///< Stands in for the previous outputs if they stayed on the card.
    bool was_stopped_ = false;
    std::string traced_case_;
};

} // namespace espgrade
