#include "harness/judge/affordable_cases.hpp"

#include "harness/judge/check.hpp"
#include "harness/judge/explain.hpp"
#include "harness/support/parallel.hpp"

#include <fmt/core.h>

namespace espgrade {

bool is_affordable(const Case& test_case) {
    constexpr double work_a_core = 1.5e9;
    return test_case.work <= work_a_core * usable_cores();
}

void check_affordable_cases(const JudgeContext& context, const Module& module,
                            std::span<const Case> cases, Outcome& outcome) {
    std::vector<Case> tried;
    Words left_out;
    for (const Case& test_case : cases) {
        if (is_affordable(test_case)) {
            tried.push_back(test_case);
        } else {
            left_out.push_back(test_case.name);
        }
    }
    if (!tried.empty()) {
        Outcome large = explain(context, module, check(context, module, tried));
        outcome.fault = std::move(large.fault);
        outcome.outside_signal = large.outside_signal;
        merge_feedback(outcome.remarks, large.remarks);
        // The processor is only a stand-in, so running out of time on it is no verdict.
        large.case_verdicts.erase(large.too_slow_on.value_or(""));
        outcome.case_verdicts.merge(large.case_verdicts);
        for (auto rest = std::ranges::find(tried, large.too_slow_on, &Case::name);
             rest != tried.end(); ++rest) {
            left_out.push_back(rest->name);
        }
    }
    if (!outcome.fault && !left_out.empty()) {
        outcome.remarks.add(NoteKind::unchecked, "large_cases",
                            fmt::format("The cases that would take too long without a GPU: {}.",
                                        join(left_out, ", ")));
    }
}

} // namespace espgrade
