#include "harness/judge/explain.hpp"

#include "harness/judge/case_comparison.hpp"
#include "harness/judge/check.hpp"
#include "harness/judge/experiments.hpp"
#include "harness/judge/patterns.hpp"
#include "harness/judge/wrong_answer_facts.hpp"
#include "harness/judge/wrong_answer_picture.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// The task's author has written their causes for the listed cases, so those come first.
std::optional<Note> tasks_own_cause(const JudgeContext& context,
                                    std::span<const WrongAnswer> failures, Feedback& feedback) {
    const auto is_added = [](const WrongAnswer& wrong) {
        return wrong.problem->test_case.is_added;
    };
    const bool has_only_added = std::ranges::all_of(failures, is_added);
    std::vector<TaskProgram::Failure> for_the_task;
    for (const WrongAnswer& wrong : failures) {
        if (has_only_added || !is_added(wrong)) {
            for_the_task.push_back({*wrong.problem, wrong.outputs});
        }
    }
    try {
        return context.problems.task_program().likely_cause(for_the_task);
    } catch (const TaskFailure& failure) {
        // The answer is known to be wrong, and only the hint is lost.
        feedback.add(
            NoteKind::flag, failed_cause_code,
            fmt::format(
                "The task's own code could not look for the cause of the wrong answer, as {}.",
                failure.what()));
        return std::nullopt;
    }
}

/// The smallest one that is large enough to show a pattern, or else the smallest.
const WrongAnswer& telling_failure(std::span<const WrongAnswer> failures) {
    const auto telling = std::ranges::find_if(failures, [](const WrongAnswer& wrong) {
        return slice_side(wrong) >= 7 ||
               (slice_side(wrong) == 0 && wrong.problem->test_case.work >= 1000);
    });
    return telling != failures.end() ? *telling : failures.front();
}

/// The first cause that fits, the surest first.
std::optional<Note> likely_cause(const JudgeContext& context, const Module& module,
                                 const Outcome& outcome, const Repetition& repetition,
                                 bool depends_on_remainder, Feedback& feedback) {
    const std::vector<WrongAnswer>& failures = outcome.wrong_answers;
    std::optional<Note> cause = remark_behind_wrong_answers(outcome.remarks, outcome.cases);
    // Rubbish from unwritten memory can look like any pattern in the values.
    const bool can_trust_values = !repetition.unwritten_memory;
    if (!cause && can_trust_values) {
        cause = tasks_own_cause(context, failures, feedback);
    }
    if (!cause && can_trust_values) {
        cause = pattern_of(failures, depends_on_remainder);
    }
    if (!cause && can_trust_values) {
        cause = rounding_in_long_sum(outcome.cases);
    }
    // Where a remainder is lost, the rule about sizes says more.
    if (!cause && can_trust_values && !depends_on_remainder) {
        cause = ignored_input(context, module, telling_failure(failures));
    }
    return cause;
}

void add_causes(const JudgeContext& context, const Module& module, const Outcome& outcome,
                const Repetition& repetition, Feedback& feedback) {
    const Assignment& assignment = context.assignment;
    const std::optional<SizeRule> size_rule = size_rule_of(*assignment.task, outcome.cases);
    const std::optional<Note> short_grid =
        rounded_down_grid(*assignment.task, assignment.track, outcome.cases);
    const bool depends_on_remainder = short_grid || (size_rule && size_rule->is_about_remainders);
    bool has_cause = false;
    for (const std::optional<Note>& cause :
         {short_grid,
          likely_cause(context, module, outcome, repetition, depends_on_remainder, feedback),
          repetition.unwritten_memory}) {
        if (cause) {
            feedback.add(*cause);
            has_cause = true;
        }
    }
    if (size_rule) {
        feedback.add(has_cause ? NoteKind::fault : NoteKind::cause, "size_rule",
                     has_cause ? size_rule->fact
                               : size_rule->fact + ' ' +
                                     in_track_words(assignment.track, size_rule->guess));
    }
}

/// A wrong_answer with the facts, a picture and the likely cause.
Fault diagnose(const JudgeContext& context, const Module& module, Outcome& outcome) {
    const Task& task = *context.assignment.task;
    std::vector<WrongAnswer>& failures = outcome.wrong_answers;
    std::ranges::stable_sort(
        failures, {}, [](const WrongAnswer& wrong) { return wrong.problem->test_case.work; });
    const WrongAnswer& smallest = failures.front();
    const std::string& name = smallest.problem->test_case.name;
    Fault fault{Verdict::wrong_answer,
                failures.size() == 1
                    ? fmt::format("The {} of case {} is wrong.", task.result, name)
                    : fmt::format("{} are wrong. The smallest case that fails is {}.",
                                  counted(failures.size(), task.result), name)};
    Feedback& feedback = fault.feedback;
    feedback.failing_case = name;
    add_facts(smallest, feedback);
    const WrongAnswer& shown = telling_failure(failures);
    if (slice_side(shown) > 0) {
        feedback.slice = worst_slice(task, shown);
    }
    // A large image is easier to recognise, above all if it is a photograph.
    if (feedback.slice && feedback.slice->is_image) {
        feedback.slice = worst_slice(
            task, *std::ranges::max_element(failures, {}, [](const WrongAnswer& wrong) {
                return std::pair(slice_side(wrong), wrong.problem->test_case.file != nullptr);
            }));
    }

    const Repetition repetition = repeat(context, module, shown, failures);
    if (repetition.instability) {
        feedback.add(*repetition.instability);
    } else {
        // The large cases run apart from the small ones, whose facts are needed beside theirs.
        if (!smallest.problem->test_case.is_small) {
            std::ranges::move(check(context, module, small_cases(context.assignment)).cases,
                              std::back_inserter(outcome.cases));
        }
        add_causes(context, module, outcome, repetition, feedback);
    }
    if (!repetition.is_right_alone) {
        feedback.add(NoteKind::fault, "repeat",
                     "Repeat it: " + repeat_command(module.source_name, name));
    }
    return fault;
}

} // namespace

Outcome explain(const JudgeContext& context, const Module& module, Outcome outcome) {
    if (!outcome.fault && !outcome.wrong_answers.empty()) {
        outcome.fault = diagnose(context, module, outcome);
    }
    outcome.wrong_answers.clear();
    outcome.cases.clear();
    outcome.fault = outcome.fault ? outcome.fault : outcome.unsure_fault;
    return outcome;
}

} // namespace espgrade
