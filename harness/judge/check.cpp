#include "harness/judge/check.hpp"
#include "harness/judge/simulated_cases.hpp"

#include <csignal>

namespace espgrade {
namespace {

/// For each of the task's parameters, the small case that takes it furthest past `usual`.
std::vector<Case> wider_cases(const Assignment& assignment, const Case& usual) {
    std::vector<Case> cases = small_cases(assignment);
    std::erase_if(cases, [](const Case& test_case) { return test_case.is_added; });
    std::vector<Case> wider;
    for (std::size_t i = 0; i < assignment.task->parameters.size(); ++i) {
        const TaskParameter& parameter = assignment.task->parameters[i];
        const Case& widest = *std::ranges::max_element(cases, {}, [&](const Case& test_case) {
            return std::pair(test_case.numbers[i], test_case.work);
        });
        if (parameter.type == "int" && parameter.choices.empty() &&
            widest.numbers[i] >= 4 * usual.numbers[i] &&
            std::ranges::count(wider, widest.name, &Case::name) == 0) {
            wider.push_back(widest);
        }
    }
    return wider;
}

/// A case that is large in every size at once would be too much for one thread and for the
/// emulator. So code that splits a size that the usual case keeps small gets a case where that one
/// is large.
void retry_parallelism(const JudgeContext& context, const Module& module, const Case& usual,
                       Outcome& outcome) {
    for (const Case& test_case : wider_cases(context.assignment, usual)) {
        CheckedProcess checked(context, module, {&test_case, 1}, {.is_timed = false});
        checked.require_parallel_work(test_case);
        const Outcome wider = checked.conclude();
        outcome.is_inconclusive |= wider.is_inconclusive;
        outcome.outside_signal = std::max(outcome.outside_signal, wider.outside_signal);
        if (!wider.has_failed()) {
            outcome.case_verdicts[usual.name] = Verdict::accepted;
            return outcome.fault.reset();
        }
    }
}

/// Timed calls share one call of the set-up function. Code that needs a new one each time has to
/// fail on a small case already, where the emulator sees it too. Returns false after a fault.
bool call_again_after_set_up(const JudgeContext& context, const Case& test_case,
                             CheckedProcess& checked) {
    const bool is_due = context.assignment.task->set_up && test_case.is_small &&
                        test_case.is_sanitized && !test_case.is_added && checked.is_faultless();
    return !is_due || checked.call_and_judge(context.problems.solved(test_case, 1));
}

Outcome check_in_order(const JudgeContext& context, const Module& module,
                       std::span<const Case> cases, std::unique_ptr<WorkerProcess> waiting) {
    CheckedProcess checked(context, module, cases, {.is_timed = false}, std::move(waiting));
    if (const Case* traced = traced_case(cases);
        traced != nullptr && !context.platform.backend->is_timed()) {
        checked.trace(*traced);
    }
    for (const Case& test_case : cases) {
        if (!checked.check_case(test_case)) {
            break;
        }
    }
    return checked.conclude();
}

} // namespace

bool is_tiny(const Case& test_case) {
    return test_case.work <= 1e5 && test_case.output_elements() <= 10'000;
}

const Case* traced_case(std::span<const Case> cases) {
    const auto largest = std::ranges::max_element(cases, {}, [](const Case& test_case) {
        return test_case.is_small && !test_case.is_added ? test_case.work : 0;
    });
    return largest != cases.end() ? &*largest : nullptr;
}

bool applies(const JudgeContext& context, const Module& module, const Case& test_case) {
    if (module.is_forgiven(test_case)) {
        return false;
    }
    try {
        return !test_case.is_added || context.problems.solved(test_case) != nullptr;
    } catch (const TaskFailure&) {
        return false; // The task's author never chose this size. `task verify` tells them.
    }
}

Outcome run_until_not_killed(const Platform& platform, const std::function<Outcome()>& run) {
    constexpr int most_tries = 3;
    Outcome outcome = run();
    for (int tries = 1; tries < most_tries && outcome.outside_signal != 0; ++tries) {
        outcome = run();
    }
    // The sandbox turns a program's own SIGKILL into another signal, so this one is the machine's.
    if (outcome.outside_signal == SIGKILL && platform.sandbox.protection() != Protection::none) {
        outcome.fault = {Verdict::machine_error, "Not judged: the program was killed from outside "
                                                 "every time, perhaps for lack of memory."};
    }
    return outcome;
}

Seconds time_limit_for(const Case& test_case, const JudgeContext& context) {
    const Limits& limits = context.assignment.limits;
    Seconds limit = test_case.is_small ? limits.small_case : limits.large_case;
    if (!context.platform.backend->is_timed() && test_case.is_small && !is_tiny(test_case)) {
        limit = std::max(limit, Seconds(30));
    }
    return std::min(limit, context.longest_call);
}

bool CheckedProcess::check_case(const Case& test_case) {
    if (!applies(context_, module_, test_case)) {
        return true;
    }
    if (test_case.name != parallelism_case_name) {
        return require_build_for(test_case) &&
               call_and_judge(context_.problems.solved(test_case)) &&
               call_again_after_set_up(context_, test_case, *this);
    }
    if (is_faultless()) {
        require_parallel_work(test_case);
    }
    return !was_stopped_ && !outcome_.fault;
}

Outcome check(const JudgeContext& context, const Module& module, std::span<const Case> cases,
              std::unique_ptr<WorkerProcess> waiting) {
    // The GPU solves large cases in a process of its own, which a card in exclusive mode refuses
    // once the worker runs.
    for (const Case& test_case : cases) {
        if (!test_case.is_small && applies(context, module, test_case)) {
            context.problems.solved(test_case);
        }
    }
    return run_until_not_killed(context.platform, [&] {
        Outcome outcome = is_simulated(context, module)
                              ? check_on_simulator(context, module, cases)
                              : check_in_order(context, module, cases, std::move(waiting));
        if (outcome.fault && outcome.fault->verdict == Verdict::not_parallel) {
            retry_parallelism(context, module,
                              *std::ranges::find(cases, parallelism_case_name, &Case::name),
                              outcome);
        }
        return outcome;
    });
}

std::vector<Case> cases_not_reached(const Module& module, std::span<const Case> cases,
                                    const Outcome& outcome) {
    std::vector<Case> left;
    std::ranges::copy_if(cases, std::back_inserter(left), [&](const Case& test_case) {
        return !test_case.is_added && test_case.name != parallelism_case_name &&
               !module.is_forgiven(test_case) && !outcome.case_verdicts.contains(test_case.name);
    });
    return left;
}

void check_cases_not_reached(const JudgeContext& context, const Module& module,
                             std::span<const Case> cases, Outcome& outcome) {
    // The simulators have no time for most cases anyway.
    if (is_simulated(context, module) && !context.assignment.trusts_emulator) {
        return;
    }
    // The verdict is known, so code that hangs everywhere must not keep its student waiting.
    // Python takes seconds to start, and so gets one further process.
    const Clock::time_point end = after(Seconds(module.python ? 0.1 : 3));
    JudgeContext hurried = context;
    hurried.longest_call = Seconds(1);
    for (std::vector<Case> left = cases_not_reached(module, cases, outcome);
         !left.empty() && Clock::now() < end;) {
        const Outcome further = check(hurried, module, left);
        left = cases_not_reached(module, left, further);
        for (const auto& [name, verdict] : further.case_verdicts) {
            const Case& test_case = *std::ranges::find(cases, name, &Case::name);
            const bool was_cut_short =
                verdict == Verdict::time_limit &&
                time_limit_for(test_case, hurried) < time_limit_for(test_case, context);
            if (judges_student(verdict) && !was_cut_short) {
                outcome.note_verdict(name, verdict);
            }
        }
    }
}

} // namespace espgrade
