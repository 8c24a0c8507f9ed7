#include "harness/judge/experiments.hpp"

#include "harness/judge/check.hpp"
#include "harness/judge/wrong_answer_facts.hpp"

#include <fmt/core.h>

#include <cmath>
#include <future>

namespace espgrade {
namespace {

WorkerProcess fresh_process(const JudgeContext& context, const Module& module,
                            const Problem& problem, NewMemory new_memory = NewMemory::rubbish) {
    return {context.platform,
            context.assignment.limits,
            module,
            {&problem.test_case, 1},
            {.is_timed = false, .new_memory = new_memory}};
}

/// Empty if a fresh process gives no outputs.
Outputs run_afresh(const JudgeContext& context, const Module& module, const Problem& problem,
                   NewMemory new_memory = NewMemory::rubbish) {
    return fresh_process(context, module, problem, new_memory)
        .call(problem, time_limit_for(problem.test_case, context))
        .outputs;
}

/// In the wrong buffer, and by more than sums in a different order may.
bool answers_differ(const WrongAnswer& wrong, const Outputs& one, const Outputs& other) {
    if (one.empty() || other.empty()) {
        return false;
    }
    // A checker accepts many answers, so only its verdicts can be compared.
    if (!wrong.mismatch.objection.empty()) {
        return compare(*wrong.problem, one).has_value() !=
               compare(*wrong.problem, other).has_value();
    }
    const OutputView first(*wrong.problem, one, wrong.mismatch.buffer);
    const OutputView second(*wrong.problem, other, wrong.mismatch.buffer);
    const double share = first.buffer.type.is_real() ? 1e-4 : 0;
    for (std::size_t i = 0; i < first.size(); ++i) {
        if (first.is_free(i)) {
            continue;
        }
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
    const Seconds limit = time_limit_for(problem.test_case, context);
    std::vector<Outputs> answers;
    {
        WorkerProcess first = fresh_process(context, module, problem);
        answers.push_back(first.call(problem, limit).outputs);
        const Clock::time_point deadline = after(patience);
        while (!answers.back().empty() && answers.size() < most_calls && Clock::now() < deadline) {
            answers.push_back(first.call(problem, limit).outputs);
        }
    }
    WorkerProcess second = fresh_process(context, module, problem);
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
                        task.result, wrong.problem->test_case.name)};
}

bool repeats_previous_answer(const WrongAnswer& wrong) {
    if (!wrong.mismatch.objection.empty()) {
        return wrong.outputs == wrong.previous;
    }
    const std::size_t b = wrong.mismatch.buffer;
    const OutputView output(*wrong.problem, wrong.outputs, b);
    const ByteView previous = wrong.previous.empty() ? ByteView() : wrong.previous[b];
    const std::size_t shared = std::min(output.size(), previous.size() / output.buffer.type.bytes);
    bool is_copy = shared > 0;
    bool is_sum = shared > 0;
    bool was_blank = true;
    for (std::size_t i = 0; i < shared; ++i) {
        if (output.is_free(i)) {
            continue;
        }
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
    const Task& task = *context.assignment.task;
    // Threads meet most often on a large case, but those beyond the small ones can take minutes.
    const WrongAnswer& largest =
        *std::ranges::max_element(failures, {}, [](const WrongAnswer& one) {
            return one.problem->test_case.is_small ? one.problem->test_case.work : 0;
        });
    if (varies_over_calls(context, module, largest)) {
        return varying_note(task, largest);
    }
    if (const auto stale = std::ranges::find_if(failures, repeats_previous_answer);
        stale != failures.end()) {
        return {NoteKind::cause, "earlier_result",
                fmt::format("Likely a result or a buffer is kept between calls: the {} of case {} "
                            "holds the previous call's answer, and a fresh process gets it right.",
                            task.result, stale->problem->test_case.name)};
    }
    if (task.set_up) {
        return {
            NoteKind::cause, "relies_on_set_up",
            fmt::format(
                "The same inputs give a right {0} straight after {1}. But {1} is called only when "
                "the sizes change, and {2} may then be called many times. So likely {2} has to "
                "clear its workspace itself, or else something is kept from other sizes.",
                task.result, task.set_up->name, task.function.name)};
    }
    return {NoteKind::fault, "right_alone",
            fmt::format("The same inputs give a right {} in a fresh process. {} is called many "
                        "times in one process, with changing inputs and sizes. So either something "
                        "is kept between calls, or threads race and only sometimes meet.",
                        task.result, task.function.name)};
}

Note unwritten_memory_note(const JudgeContext& context, const Module& module,
                           const Problem& problem, bool is_right_on_zeros) {
    // In the order of Track.
    constexpr std::array kinds{"Memory from cudaMalloc, and shared memory, start",
                               "Memory from malloc or new starts",
                               "A buffer from clCreateBuffer starts"};
    return {
        NoteKind::cause, "unwritten_memory",
        fmt::format("Memory is read before it is written: the {} of case {} {} if new memory holds "
                    "zeros. {} with whatever was left there. Clear it, or write every "
                    "element that is read later.",
                    context.assignment.task->result, problem.test_case.name,
                    is_right_on_zeros ? "is right" : "changes",
                    module.python ? "An array that is made empty starts"
                                  : kinds.at(static_cast<std::size_t>(context.assignment.track)))};
}

/// The elements of an input whose index along one axis is the first, or the last.
struct InputEdge {
    std::size_t buffer;
    std::size_t axis;
    bool is_last;
};

std::vector<InputEdge> input_edges(const Case& test_case) {
    std::vector<InputEdge> edges;
    for (const bool is_last : {true, false}) {
        for (std::size_t b = 0; b < test_case.buffers.size(); ++b) {
            const CaseBuffer& buffer = test_case.buffers[b];
            for (std::size_t axis = 0; buffer.has_input() && axis < buffer.shape.size(); ++axis) {
                edges.push_back({b, axis, is_last});
            }
        }
    }
    return edges;
}

/// The edge takes its values from `other`, so that they are of a kind that the task allows.
Problem with_other_edge(const Problem& problem, const Problem& other, const InputEdge& edge) {
    const CaseBuffer& buffer = problem.test_case.buffers[edge.buffer];
    const ByteView own = problem.inputs[edge.buffer];
    auto bytes = std::make_shared<std::vector<std::byte>>(own.begin(), own.end());
    std::size_t run = buffer.type.element_bytes();
    for (std::size_t axis = edge.axis + 1; axis < buffer.shape.size(); ++axis) {
        run *= buffer.shape[axis];
    }
    const std::size_t stride = run * buffer.shape[edge.axis];
    for (std::size_t at = edge.is_last ? stride - run : 0; at < bytes->size(); at += stride) {
        std::ranges::copy(other.inputs[edge.buffer].subspan(at, run), &(*bytes)[at]);
    }
    Problem changed = problem;
    changed.inputs[edge.buffer] = *bytes;
    changed.memory = std::move(bytes);
    return changed;
}

} // namespace

Repetition repeat(const JudgeContext& context, const Module& module, const WrongAnswer& shown,
                  const std::vector<WrongAnswer>& failures) {
    const Problem& problem = *shown.problem;
    // Python takes seconds to start, so its two usual runs go side by side.
    const std::optional<Gpu>& gpu = context.platform.gpu;
    const bool runs_beside = module.python && (!gpu || gpu->most_checks_at_once() > 1);
    std::future<Outputs> run_on_zeros =
        std::async(runs_beside ? std::launch::async : std::launch::deferred,
                   [&] { return run_afresh(context, module, problem, NewMemory::zeros); });
    const Outputs once = run_afresh(context, module, problem);
    if (answers_differ(shown, once, shown.outputs) &&
        answers_differ(shown, once, run_afresh(context, module, problem))) {
        return {varying_note(*context.assignment.task, shown)};
    }
    if (!once.empty() && !compare(problem, once)) {
        return {right_alone_note(context, module, failures), true};
    }
    const Outputs on_zeros = run_on_zeros.get();
    if (!answers_differ(shown, once, on_zeros)) {
        return {};
    }
    // A race can give the same answer twice, and then another.
    if (answers_differ(shown, once, run_afresh(context, module, problem)) ||
        answers_differ(shown, on_zeros, run_afresh(context, module, problem, NewMemory::zeros))) {
        return {varying_note(*context.assignment.task, shown)};
    }
    return {.unwritten_memory =
                unwritten_memory_note(context, module, problem, !compare(problem, on_zeros))};
}

std::optional<Note> ignored_input(const JudgeContext& context, const Module& module,
                                  const WrongAnswer& wrong) {
    const Problem& problem = *wrong.problem;
    if (!problem.test_case.is_small || !wrong.mismatch.objection.empty()) {
        return std::nullopt;
    }
    try {
        const SharedProblem other = context.problems.solved(problem.test_case, 1);
        WorkerProcess worker = fresh_process(context, module, problem);
        const Seconds limit = time_limit_for(problem.test_case, context);
        // An answer that ignores all inputs, as one swamped by rubbish does, says nothing of edges.
        if (const Outputs others = worker.call(*other, limit).outputs;
            others.empty() ||
            others[wrong.mismatch.buffer] == wrong.outputs[wrong.mismatch.buffer]) {
            return std::nullopt;
        }
        for (const InputEdge& edge : input_edges(problem.test_case)) {
            const Problem changed = with_other_edge(problem, *other, edge);
            const Outputs outputs = worker.call(changed, limit).outputs;
            if (outputs.empty()) {
                break;
            }
            // Only the same bytes prove that the edge plays no part.
            if (outputs[wrong.mismatch.buffer] != wrong.outputs[wrong.mismatch.buffer] ||
                !answers_differ(
                    wrong, right_outputs(problem),
                    right_outputs(context.problems.task_program().solve_at(changed, {})))) {
                continue;
            }
            const CaseBuffer& input = problem.test_case.buffers[edge.buffer];
            return Note{
                NoteKind::cause, "input_ignored",
                fmt::format(
                    "Likely part of the input is left out: in case {}, {} stays the same when "
                    "the {} {} of {} changes, though it has to depend on that. Does a loop "
                    "{}, or is a sum overwritten instead of added to?",
                    problem.test_case.name,
                    output_name(problem.test_case.buffers[wrong.mismatch.buffer]),
                    edge.is_last ? "last" : "first", axis_noun(input, edge.axis), input.name,
                    edge.is_last ? "end too early" : "start too late")};
        }
    } catch (const TaskFailure&) {
        return std::nullopt; // The task's code need not cope with inputs that are mixed like this.
    }
    return std::nullopt;
}

} // namespace espgrade
