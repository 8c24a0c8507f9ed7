#include "harness/judge/simulated_cases.hpp"

#include "harness/judge/check.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// Numba's simulator does about 150,000 of these units a second. It starts a thread of the host
/// for each thread of a kernel, which costs as much as 30 units of work.
double simulation_cost(const Case& test_case) {
    return test_case.work + 30.0 * static_cast<double>(test_case.output_elements());
}

/// The first cases get the whole time limit while they cost no more than this together. So a busy
/// machine finds the usual faults too.
constexpr double sure_cost = 250'000;
/// Further cases run until this time has passed.
constexpr Seconds time_for_cases{2.5};

void note_cases_left_out(const JudgeContext& context, const Module& module,
                         std::span<const Case> cases, Outcome& outcome) {
    Words left_out;
    for (const Case& test_case : cases) {
        if (applies(context, module, test_case) &&
            !outcome.case_verdicts.contains(test_case.name)) {
            left_out.push_back(test_case.name);
        }
    }
    if (!left_out.empty() && !outcome.has_failed()) {
        outcome.remarks.add(NoteKind::unchecked, "large_cases",
                            fmt::format("The cases that the simulator had no time for: {}. With "
                                        "--case NAME, it runs one of them however long it takes.",
                                        join(left_out, ", ")));
    }
}

} // namespace

Outcome check_on_simulator(const JudgeContext& context, const Module& module,
                           std::span<const Case> cases) {
    std::vector<Case> in_order(cases.begin(), cases.end());
    std::ranges::stable_sort(in_order, {}, simulation_cost);
    // A verdict that is final has to rest on every case.
    const bool runs_all = context.assignment.trusts_emulator || cases.size() == 1;

    JudgeContext limited = context;
    CheckedProcess checked(limited, module, cases, {.is_timed = false});
    const Clock::time_point end = after(time_for_cases);
    double cost = 0;
    for (const Case& test_case : in_order) {
        const bool is_first = cost == 0;
        cost += simulation_cost(test_case);
        if (!runs_all) {
            const Seconds left = is_first || cost <= sure_cost
                                     ? context.assignment.limits.small_case
                                     : Seconds(end - Clock::now());
            limited.longest_call = std::min(context.longest_call, left);
        }
        if (limited.longest_call <= Seconds(0) || !checked.check_case(test_case)) {
            break;
        }
    }
    Outcome outcome = checked.conclude();
    if (outcome.ran_out_of_time_on_stand_in && !runs_all) {
        std::erase_if(outcome.case_verdicts,
                      [](const auto& known) { return known.second == Verdict::needs_gpu; });
        if (!outcome.case_verdicts.empty() || outcome.unsure_fault) {
            outcome.fault.reset();
        }
    }
    note_cases_left_out(context, module, cases, outcome);
    return outcome;
}

} // namespace espgrade
