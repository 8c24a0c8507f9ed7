// The value that the judging stages hand on, and what they all need.
#pragma once

#include "harness/judge/problem_cache.hpp"

#include <functional>

namespace espgrade {

/// What judging needs, besides the submission.
struct JudgeContext {
    const Platform& platform;
    const Assignment& assignment;
    ProblemCache& problems;
    /// Has a right answer that uses most of its tolerance remarked on, for the task's author.
    bool watches_margins = false;
    std::size_t kept_output_bytes = 8000;  ///< Of what the program prints.
    Seconds longest_call = Seconds::max(); ///< Shortens the assignment's time limits.
};

enum class SanitizerTool : std::uint8_t { memcheck, racecheck };
template <> inline constexpr std::array enum_names<SanitizerTool>{"memcheck", "racecheck"};

/// The course's policy, or only advice if the submission is forgiven what that tool finds.
SanitizerPolicy policy_for(SanitizerTool tool, const Assignment& assignment, const Module& module);

/// What was seen of one call, to compare the right ones with the wrong ones.
struct CaseFacts {
    Case test_case;
    bool is_right = false;
    LaunchShape largest_launch{};
    /// The largest error in some of the real outputs, as a share of their largest value.
    double relative_error = 0;
    Words finding_codes{};
};

struct WrongAnswer {
    SharedProblem problem;
    Outputs outputs;
    Mismatch mismatch;
    /// What the same process returned from the call before, if there was one.
    Outputs previous{};
};

/// The launches of one kernel in a call, as the emulator has seen them.
struct EmulatedLaunches {
    std::string symbol;            ///< Empty without nvcc.
    std::uint64_t code_offset = 0; ///< In the kernel's code.
    std::uint64_t launched_at = 0; ///< In the code that makes the largest launch.
    LaunchShape largest;
    int count = 0;
};

/// What has been found out about a submission so far.
struct Outcome {
    std::optional<Fault> fault;
    std::optional<std::string>
        too_slow_on;  ///< A large case that ran out of time, which is no fault.
    Feedback remarks; ///< Advice and the program's output.
    std::vector<WrongAnswer> wrong_answers{}; ///< explain() makes a fault of them.
    std::vector<CaseFacts> cases{}; ///< Of the small cases that were run, and of the wrong ones.
    /// A wrong answer that a real GPU might get right. It is the fault only if there is no surer
    /// one.
    std::optional<Fault> unsure_fault{};
    /// A check broke off, or the program gave up, and others on the device may be why.
    bool is_inconclusive = false;
    bool was_refused_memory = false;
    bool was_stopped_at_limit = false; ///< Of time, memory or any other kind.
    bool is_unranked =
        false; ///< It is right, but this machine's clock cannot time the cases fairly.
    /// A stand-in for a GPU was too slow for a case, which says nothing of the code.
    bool ran_out_of_time_on_stand_in = false;
    /// The signal that ended the program, if neither a crash nor espgrade sent it.
    int outside_signal = 0;
    std::vector<Finding> slow_accesses{}; ///< What the emulator has found in the traced case.
    /// By name, for each case that has run. A case keeps its first failure.
    std::map<std::string, Verdict> case_verdicts{};
    // The emulator fills these two from the host code of the first timed case.
    CallRecord timed_record{};
    std::vector<EmulatedLaunches> timed_launches{};

    void note_verdict(const std::string& case_name, Verdict verdict) {
        Verdict& known = case_verdicts.try_emplace(case_name, verdict).first->second;
        known = known == Verdict::accepted ? verdict : known;
    }
    [[nodiscard]] bool has_failed() const {
        return fault || unsure_fault || !wrong_answers.empty();
    }
    [[nodiscard]] bool ran_out_of_time() const {
        return too_slow_on || (fault && fault->verdict == Verdict::time_limit);
    }
};

/// Appends the notes and fills in what `feedback` lacks.
void merge_feedback(Feedback& feedback, const Feedback& more);

/// In quotes, unless it is plain.
std::string shell_word(std::string_view word);

/// A command line with which the student can run this case alone.
std::string repeat_command(std::string_view source_name, std::string_view case_name);

/// Adds the case, and the command that repeats it.
void note_failing_case(Fault& fault, std::string_view source_name, const Case& test_case);

} // namespace espgrade
