// The one way from sources to a result, for `check` and `grade` alike. Start at Grader::grade.
#pragma once

#include "harness/grading/machine_proof.hpp"
#include "harness/grading/yardstick_check.hpp"
#include "harness/timing/timer.hpp"

namespace espgrade {

/// A submission on its way through the stages.
struct Candidate {
    Sources sources;
    Waivers waivers{};
    std::string student{}; ///< For the lines of progress; empty in a student's own check.
    Module module{};
    Outcome outcome{};
    Timing timing{};
};

class Grader {
public:
    /// Gets each candidate's index and result as soon as that is known, from any thread.
    using OnResult = std::function<void(std::size_t, Result)>;

    struct Plan {
        std::vector<Case> cases;
        bool is_timed = true; ///< Whether those who pass go on to the large cases and the clock.
        int jobs = 2;         ///< One of them starts by preparing the timing.
    };

    Grader(
        const Platform& platform, const Assignment& assignment, Seeds seeds, Purpose purpose,
        Notify notify, Timer::OnYardstick on_yardstick = [](const Timing&) {});

    /// A MachineError becomes the verdict machine_error.
    void grade(std::span<Candidate> group, const Plan& plan, const OnResult& on_result);
    /// The same for a group of one.
    Result grade(Candidate candidate, const Plan& plan);

    /// Makes the outcome of a timing final: it tells a hang from slowness, and confirms a fault.
    /// Throws a MachineError.
    void conclude_timing(const Candidate& candidate, Outcome& outcome);

    [[nodiscard]] Result result_of(Outcome outcome, Timing timing = {}) const;
    [[nodiscard]] const JudgeContext& context() const { return context_; }
    /// See JudgeContext::watches_margins.
    void watch_margins() { context_.watches_margins = true; }
    /// For trials, whose verdicts are stored: the machine has to prove itself anew, as in a
    /// grading.
    void expect_to_store() { are_verdicts_stored_ = true; }
    Timer& timer() { return timer_; }

private:
    using Judge = std::function<Outcome(Candidate&, LockMode)>;

    /// Gives the indices of those that are left to be timed.
    std::vector<std::size_t> judge_all(std::span<Candidate> group, const Plan& plan,
                                       const Judge& judge, const OnResult& on_result);
    [[nodiscard]] bool gets_head_start(std::span<const Candidate> group, const Plan& plan) const;
    Outcome judge_once(Candidate& candidate, const Judge& judge, LockMode mode) const;
    Build compile(const Candidate& candidate, LockMode mode);
    /// Turns an outcome that was too slow on a large case into a time_limit, if the code hangs
    /// there.
    void tell_hang_from_slowness(const Candidate& candidate, Outcome& outcome);
    [[nodiscard]] Outcome machine_failure(std::string_view cause) const;
    void time(std::span<Candidate> group, std::span<const std::size_t> row);
    /// Throws a MachineError if the fault may be the machine's or the task's own.
    void confirm_fault(const Outcome& outcome, std::span<const Case> cases);
    /// A flag for the instructor, if the fault may come from added cases that do not suit the task.
    std::optional<Note> excuse_for_added_cases(const Outcome& outcome, const Candidate& candidate);
    DeviceLock lock_device(LockMode mode);

    ProblemCache problems_;
    JudgeContext context_;
    Purpose purpose_;
    bool are_verdicts_stored_ = purpose_ == Purpose::grading;
    Notify notify_;
    Timer timer_;
    MachineProof machine_proof_{context_.platform, context_.assignment};
    YardstickCheck yardstick_check_{context_};
    std::once_flag said_waiting_;
};

} // namespace espgrade
