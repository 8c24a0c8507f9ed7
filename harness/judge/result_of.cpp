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

} // namespace

void set_case_seconds(std::span<CaseResult> rows, const Timing& timing) {
    for (const CaseTime& time : times_by_case(timing)) {
        if (const auto row = std::ranges::find(rows, time.name, &CaseResult::name);
            row != rows.end()) {
            row->seconds = time.seconds;
        }
    }
}

Result result_of(const JudgeContext& context, Outcome outcome, Timing timing) {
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
        result.feedback.add(
            NoteKind::unchecked, "too_slow",
            "The large cases from that one on. The points for being right are kept.");
    }
    result.is_unranked = outcome.is_unranked;
    merge_feedback(result.feedback, outcome.remarks);
    const bool was_simulated = !outcome.left_unchecked.empty();
    if (const std::string& unchecked =
            was_simulated ? outcome.left_unchecked : context.platform.backend->left_unchecked;
        !unchecked.empty() && result.verdict != Verdict::compile_error &&
        result.verdict != Verdict::machine_error) {
        const bool has_run_all = !context.assignment.is_timed() &&
                                 large_cases(context.assignment).empty() &&
                                 !result.feedback.has("large_cases");
        result.message = outcome.fault || outcome.too_slow_on || has_run_all ? result.message
                         : context.platform.backend->tries_large_cases || was_simulated
                             ? "Right on every case that was run."
                             : "Right on every small case.";
        result.feedback.add(NoteKind::unchecked, std::string(name_of(result.machine.target)),
                            unchecked);
    }
    result.cases = case_results(context.assignment, outcome, result);
    return result;
}

} // namespace espgrade
