#include "harness/judge/explain.hpp"

#include "harness/judge/check.hpp"
#include "harness/judge/patterns.hpp"
#include "harness/judge/wrong_answer_facts.hpp"

#include <fmt/core.h>

#include <cmath>

namespace espgrade {
namespace {

/// Empty if a fresh process gives no outputs.
Outputs run_afresh(const JudgeContext& context, const Module& module, const Problem& problem) {
    WorkerProcess fresh(context.platform, context.course.limits, module, {&problem.recipe, 1});
    return fresh.call(problem, time_limit_for(problem.recipe, context)).outputs;
}

/// In the wrong buffer, and by more than sums in a different order may.
bool answers_differ(const WrongAnswer& wrong, const Outputs& one, const Outputs& other) {
    if (one.empty() || other.empty()) {
        return false;
    }
    const OutputView first(*wrong.problem, one, wrong.mismatch.buffer);
    const OutputView second(*wrong.problem, other, wrong.mismatch.buffer);
    const double share = first.buffer.type.kind == ElementKind::real ? 1e-4 : 0;
    for (std::size_t i = 0; i < first.size(); ++i) {
        const double allowed = 2 * first.tolerance(i) + share * std::abs(first.got(i));
        if (std::abs(first.got(i) - second.got(i)) > allowed ||
            std::isnan(first.got(i)) != std::isnan(second.got(i))) {
            return true;
        }
    }
    return false;
}

/// Whether two fresh processes part ways over the same series of calls. What is kept between calls
/// changes both alike. A race may spare a first call, whose threads start one after the other.
bool varies_over_calls(const JudgeContext& context, const Module& module,
                       const WrongAnswer& wrong) {
    constexpr std::size_t most_calls = 16;
    constexpr Seconds patience(0.5);
    const Problem& problem = *wrong.problem;
    const Seconds limit = time_limit_for(problem.recipe, context);
    std::vector<Outputs> answers;
    {
        WorkerProcess first(context.platform, context.course.limits, module, {&problem.recipe, 1});
        answers.push_back(first.call(problem, limit).outputs);
        const Clock::time_point deadline = after(patience);
        while (!answers.back().empty() && answers.size() < most_calls && Clock::now() < deadline) {
            answers.push_back(first.call(problem, limit).outputs);
        }
    }
    WorkerProcess second(context.platform, context.course.limits, module, {&problem.recipe, 1});
    for (const Outputs& answer : answers) {
        const Outputs again = answer.empty() ? Outputs() : second.call(problem, limit).outputs;
        if (again.empty() || answers_differ(wrong, answer, again)) {
            return !again.empty();
        }
    }
    return false;
}

Note varying_note(const Task& task, const WrongAnswer& wrong) {
    return {NoteKind::cause, "varies",
            fmt::format("The {} of case {} changes from run to run, on the same inputs. That is "
                        "likely a race between threads, or memory that is read before it is "
                        "written.",
                        task.result, wrong.problem->recipe.name)};
}

bool repeats_previous_answer(const WrongAnswer& wrong) {
    const std::size_t b = wrong.mismatch.buffer;
    const OutputView output(*wrong.problem, wrong.outputs, b);
    const ByteView previous = wrong.previous.empty() ? ByteView() : wrong.previous[b];
    const std::size_t shared = std::min(output.size(), previous.size() / output.buffer.type.bytes);
    bool is_copy = shared > 0;
    bool is_sum = shared > 0;
    bool was_blank = true;
    for (std::size_t i = 0; i < shared; ++i) {
        const double before = value_at(previous, output.buffer.type, i);
        const double allowed = 2 * output.tolerance(i) + 1e-5 * std::abs(before);
        is_copy &= std::abs(output.got(i) - before) <= allowed;
        is_sum &= std::abs(output.got(i) - before - output.expected(i)) <= allowed;
        was_blank &= before == 0;
    }
    return (is_copy || is_sum) && !was_blank;
}

/// For wrong answers of which a fresh process has got one right. They come smallest first.
Note right_alone_note(const JudgeContext& context, const Module& module,
                      const std::vector<WrongAnswer>& failures) {
    const Task& task = *context.course.task;
    // Threads meet most often on a large case, but those beyond the small ones can take minutes.
    const WrongAnswer& largest =
        *std::ranges::max_element(failures, {}, [](const WrongAnswer& one) {
            return one.problem->recipe.is_small ? one.problem->recipe.work : 0;
        });
    if (varies_over_calls(context, module, largest)) {
        return varying_note(task, largest);
    }
    if (const auto stale = std::ranges::find_if(failures, repeats_previous_answer);
        stale != failures.end()) {
        return {NoteKind::cause, "earlier_result",
                fmt::format("Likely a result or a buffer is kept between calls: the {} of case {} "
                            "holds that of the call before it, and a fresh process gets it right.",
                            task.result, stale->problem->recipe.name)};
    }
    return {NoteKind::fault, "right_alone",
            fmt::format("The same inputs give a right {} in a fresh process. {} is called many "
                        "times in one process, with changing inputs and sizes. So either something "
                        "is kept between calls, or threads race and only sometimes meet.",
                        task.result, task.function.name)};
}

/// The task's own idea, or else a common pattern.
std::optional<Note> likely_cause(const JudgeContext& context, std::span<const WrongAnswer> failures,
                                 Feedback& feedback) {
    std::vector<TaskProgram::Failure> for_the_task;
    for (const WrongAnswer& wrong : failures) {
        for_the_task.push_back({*wrong.problem, wrong.outputs});
    }
    try {
        if (std::optional<Note> cause =
                context.problems.task_program().likely_cause(for_the_task)) {
            return cause;
        }
    } catch (const TaskFailure& failure) {
        // The answer is known to be wrong, and only the hint is lost.
        feedback.add(NoteKind::flag, failed_cause_code,
                     fmt::format("No cause is given, as {}.", failure.what()));
    }
    // A pattern in a few elements may be chance, so the largest outputs are asked first.
    constexpr std::size_t telling_elements = 16;
    const auto elements_of = [](const WrongAnswer* wrong) {
        return wrong->problem->recipe.buffers[wrong->mismatch.buffer].elements();
    };
    std::vector<const WrongAnswer*> largest_first;
    std::ranges::transform(failures, std::back_inserter(largest_first),
                           [](const WrongAnswer& wrong) { return &wrong; });
    std::ranges::reverse(largest_first);
    std::ranges::stable_sort(largest_first, std::greater{}, elements_of);
    for (const WrongAnswer* wrong : largest_first) {
        if (wrong != largest_first.front() && elements_of(wrong) < telling_elements) {
            break;
        }
        if (std::optional<Note> cause = pattern_of(*wrong)) {
            return cause;
        }
    }
    return std::nullopt;
}

/// A wrong_answer with the facts, a picture and the likely cause. `failures` is not empty.
Fault diagnose(const JudgeContext& context, const Module& module,
               std::vector<WrongAnswer> failures) {
    const Task& task = *context.course.task;
    std::ranges::stable_sort(failures, {},
                             [](const WrongAnswer& wrong) { return wrong.problem->recipe.work; });
    const WrongAnswer& smallest = failures.front();
    const std::string& name = smallest.problem->recipe.name;
    Fault fault{Verdict::wrong_answer,
                failures.size() == 1 ? fmt::format("The {} of case {} is wrong.", task.result, name)
                                     : fmt::format("{} are wrong; the smallest is that of case {}.",
                                                   counted(failures.size(), task.result), name)};
    Feedback& feedback = fault.feedback;
    feedback.failing_case = name;
    add_facts(smallest, feedback);
    const auto telling = std::ranges::find_if(failures, [](const WrongAnswer& wrong) {
        return slice_side(wrong) >= 7 ||
               (slice_side(wrong) == 0 && wrong.problem->recipe.work >= 1000);
    });
    const WrongAnswer& shown = telling != failures.end() ? *telling : smallest;
    if (slice_side(shown) > 0) {
        feedback.slice = worst_slice(shown);
    }

    const Problem& problem = *shown.problem;
    const Outputs once = run_afresh(context, module, problem);
    if (answers_differ(shown, once, shown.outputs) &&
        answers_differ(shown, once, run_afresh(context, module, problem))) {
        feedback.notes.push_back(varying_note(task, shown));
    } else if (!once.empty() && !compare(problem, once)) {
        feedback.notes.push_back(right_alone_note(context, module, failures));
        return fault;
    } else if (const std::optional<Note> cause = likely_cause(context, failures, feedback)) {
        feedback.notes.push_back(*cause);
    }
    feedback.add(NoteKind::fault, "repeat",
                 "Repeat it: " + repeat_command(module.source_name, name));
    return fault;
}

} // namespace

Outcome explain(const JudgeContext& context, const Module& module, Outcome outcome) {
    if (!outcome.fault && !outcome.wrong_answers.empty()) {
        outcome.fault = diagnose(context, module, std::move(outcome.wrong_answers));
    }
    outcome.wrong_answers.clear();
    outcome.fault = outcome.fault ? outcome.fault : outcome.unsure_fault;
    return outcome;
}

} // namespace espgrade
