#include "harness/judge/result_of.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

std::vector<CaseResult> case_results(const Assignment& assignment, const Outcome& outcome,
                                     const Result& result) {
    std::vector<CaseResult> rows;
    for (const Case& test_case : all_cases(assignment)) {
        CaseResult& row = rows.emplace_back(CaseResult{test_case.name});
        // A sanitizer may have failed a case whose answer was right.
        if (test_case.name == result.feedback.failing_case && result.verdict != Verdict::accepted) {
            row.verdict = result.verdict;
        } else if (outcome.case_verdicts.contains(test_case.name)) {
            row.verdict = outcome.case_verdicts.at(test_case.name);
        }
    }
    set_case_seconds(rows, result.timing);
    return rows;
}

/// For a result from something that stands in for a GPU.
void say_what_is_unchecked(const JudgeContext& context, Language language, Result& result) {
    const Platform& platform = context.platform;
    const bool is_python = language == Language::python;
    const bool has_run_all = !context.assignment.is_timed() &&
                             large_cases(context.assignment).empty() &&
                             !result.feedback.has("large_cases");
    if (result.verdict == Verdict::accepted && !result.feedback.has("too_slow") && !has_run_all) {
        result.message = platform.backend->tries_large_cases || is_python
                             ? "Right on every case that was run."
                             : "Right on every small case.";
    }
    const std::string code(name_of(result.machine.target));
    if (!is_python) {
        result.feedback.add(NoteKind::unchecked, code, platform.backend->left_unchecked);
    } else if (result.verdict != Verdict::needs_gpu || !result.feedback.failing_case.empty()) {
        result.feedback.add(
            NoteKind::unchecked, code,
            fmt::format("Speed, the large cases, races between threads, and whether the kernels "
                        "compile for a GPU. This ran on the library's own simulator, as {}.",
                        platform.why_emulated));
    }
}

} // namespace

void set_case_seconds(std::span<CaseResult> rows, const Timing& timing) {
    for (const CaseTime& time : times_by_case(timing)) {
        if (const auto row = std::ranges::find(rows, time.name, &CaseResult::name);
            row != rows.end()) {
            row->seconds = time.seconds;
        }
    }
}

Result result_of(const JudgeContext& context, Outcome outcome, Timing timing, Language language) {
    Result result{
        Verdict::accepted, "Right on every case.", context.platform.machine, {}, std::move(timing)};
    if (outcome.fault) {
        result.verdict = outcome.fault->verdict;
        result.message = std::move(outcome.fault->message);
        result.feedback = std::move(outcome.fault->feedback);
    } else if (outcome.too_slow_on) {
        result.message =
            fmt::format("Right on every case that it finished, but too slow to be timed: "
                        "case {} takes it over {}.",
                        *outcome.too_slow_on,
                        outcome.remarks.has("watchdog")
                            ? "the driver's time limit"
                            : fmt::format("{:g} s", context.assignment.limits.large_case.count()));
        result.feedback.add(NoteKind::unchecked, "too_slow",
                            "The case that was too slow, and the large cases after it. The points "
                            "for being right are kept.");
    }
    result.is_unranked = outcome.is_unranked;
    merge_feedback(result.feedback, outcome.remarks);
    if (!context.platform.backend->left_unchecked.empty() &&
        result.verdict != Verdict::compile_error && result.verdict != Verdict::machine_error) {
        say_what_is_unchecked(context, language, result);
    }
    if (language == Language::python) {
        result.machine.compiler = context.platform.python_name();
        result.machine.flags.clear();
    }
    result.cases = case_results(context.assignment, outcome, result);
    return result;
}

} // namespace espgrade
