// The verdicts of single cases, for an assignment in which they earn points by themselves.
#include "harness/grading/grader.hpp"
#include "harness/judge/check.hpp"

namespace espgrade {
namespace {

/// Whether the run so far may have got the case's verdict wrong, or has none.
bool needs_own_run(const Case& test_case, const Fault& fault, const Outcome& outcome) {
    const auto known = outcome.case_verdicts.find(test_case.name);
    if (test_case.name == fault.feedback.failing_case) {
        return false;
    }
    if (known == outcome.case_verdicts.end()) {
        return true;
    }
    // A sanitizer's finding does not say which cases have the fault, and a crash can keep the
    // sanitizers from running. A wrong answer means that they have run, and found nothing.
    if (known->second == Verdict::accepted) {
        return fault.verdict != Verdict::wrong_answer;
    }
    // Being too slow for a large case is no fault, unless the code hangs.
    return known->second == Verdict::time_limit && !test_case.is_small;
}

} // namespace

void Grader::judge_each_case(Run& run, Outcome& outcome) {
    if (!outcome.fault || run.job.module.path.empty() || !judges_student(outcome.fault->verdict) ||
        outcome.fault->verdict == Verdict::not_parallel) {
        return;
    }
    const Fault fault = *outcome.fault;
    for (const Case& test_case : all_cases(assignment_)) {
        const bool can_run = test_case.is_small || context_.platform.backend->is_timed();
        const bool is_needed = !test_case.is_added && needs_own_run(test_case, fault, outcome);
        if (!can_run || !is_needed || run.job.module.is_forgiven(test_case)) {
            continue;
        }
        run.job.only_cases = {test_case};
        Outcome own = check_small_cases(run);
        run.job.only_cases.clear();
        if (own.fault && own.fault->verdict == Verdict::machine_error) {
            outcome = std::move(own);
            return;
        }
        outcome.case_verdicts[test_case.name] = own.fault ? own.fault->verdict : Verdict::accepted;
    }
}

} // namespace espgrade
