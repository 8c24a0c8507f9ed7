#pragma once

#include "harness/diagnosis/wrong_map.hpp"
#include "harness/judge/oracle.hpp"

namespace espgrade {

/// What judging needs, besides the submission.
struct Bench {
    const Platform& platform;
    const Course& course;
    Oracle& oracle;
};

enum class SanitizerTool : std::uint8_t { memcheck, racecheck };
template <> inline constexpr std::array enum_names<SanitizerTool>{"memcheck", "racecheck"};

/// The course's, unless the submission is forgiven what that tool finds.
SanitizerPolicy policy_for(SanitizerTool tool, const Course& course, const Module& module);

/// What became of a submission in one or more processes.
struct Outcome {
    std::optional<Fault> fault;
    /// A large case ran out of time, which is no fault.
    std::optional<std::string> too_slow_on;
    /// Advice and the program's output.
    Feedback remarks;
    /// A check broke off, or the program gave up, and others on the device may be why.
    bool is_inconclusive = false;
    /// There is a fault, and the device had refused the program memory.
    bool lacked_memory = false;
    /// The signal that ended the program, if neither a crash nor espgrade sent it.
    int outside_signal = 0;
};

/// Repeats `run` while a signal from outside ends it, three times in all. Code that brings the
/// signal on itself gets it every time, and keeps its fault.
Outcome run_until_not_killed(const Platform& platform, const std::function<Outcome()>& run);

/// One process of a submission, with every call judged.
class Trial {
public:
    Trial(const Bench& bench, const Module& module, std::span<const Case> cases);

    /// Empty if the process is of no more use. A wrong map is not that bad: more of them make for a
    /// better diagnosis.
    std::optional<Call> ask(const std::shared_ptr<const Question>& question);
    [[nodiscard]] bool is_faultless() const {
        return !outcome_.fault && !doubt_ && wrong_maps_.empty();
    }

    /// The CUDA track's rule that several blocks of several threads do the work. Ask it last.
    void require_parallel_work();

    /// Ends the process, and diagnoses wrong maps.
    Outcome conclude();

private:
    [[nodiscard]] Seconds time_limit(const Case& recipe) const;
    void judge_stop(const Stop& stop, const Case& recipe);
    /// True if the map is wrong for a reason that a GPU may not share.
    bool judge_findings(const Call& call, const Case& recipe, bool is_wrong);
    void judge_conduct(const Call& call, const Case& recipe, bool is_wrong);
    void judge_cuda_errors(const CallRecord& record, const Case& recipe, bool is_wrong);
    void fail(Fault fault, const Case& recipe);
    void require_sound_device() const;

    const Bench& bench_;
    const Module& module_;
    Session session_;
    Outcome outcome_;
    /// The outcome unless a later case shows a sure fault.
    std::optional<Fault> doubt_;
    std::vector<WrongMap> wrong_maps_;
    std::vector<float> previous_map_;
    bool was_stopped_ = false;
    bool was_refused_memory_ = false;
};

/// Appends the notes and fills in what `feedback` lacks.
void merge_feedback(Feedback& feedback, const Feedback& more);

} // namespace espgrade
