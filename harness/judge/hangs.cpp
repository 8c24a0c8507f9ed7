#include "harness/judge/hangs.hpp"

#include "harness/judge/failed_call.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// Right code may take this many times longer for each unit of work in the next larger case, as
/// when its data no longer fit a cache.
constexpr double most_slowdown = 16;

/// The case with its largest size about halved, as far as the task's promises allow. Else nothing.
std::optional<Case> halved(const Task& task, const Case& large) {
    const std::vector<double> values(large.numbers.begin(),
                                     large.numbers.begin() + std::ssize(task.parameters));
    std::multimap<double, std::size_t, std::greater<>> largest_first;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (task.parameters[i].type == "int" && task.parameters[i].choices.empty()) {
            largest_first.emplace(values[i], i);
        }
    }
    for (const auto& [value, i] : largest_first) {
        // Promises mostly ask for a multiple of some power of two.
        for (int multiple = 1; multiple <= value / 2 && multiple <= 4096; multiple *= 2) {
            std::vector<double> smaller = values;
            smaller[i] = std::floor(value / 2 / multiple) * multiple;
            if (std::optional<Case> half = allowed_case(task, smaller);
                half && half->work < large.work) {
                half->name = large.name;
                half->file = large.file;
                half->photograph = large.photograph;
                return half;
            }
        }
    }
    return std::nullopt;
}

/// From a small case up to `large` itself.
std::vector<Case> steps_up_to(const Task& task, const Case& large) {
    constexpr std::size_t most_steps = 12;
    std::vector<Case> steps{large};
    while (!steps.back().is_small && steps.size() < most_steps) {
        const std::optional<Case> half = halved(task, steps.back());
        if (!half) {
            break;
        }
        steps.push_back(*half);
    }
    std::ranges::reverse(steps);
    return steps;
}

Fault hang_fault(const Module& module, const Case& too_slow, const Case& quick, const Case& stopped,
                 Seconds limit) {
    Fault fault{Verdict::time_limit, fmt::format("{} {:g} s.", time_limit_words, limit.count())};
    fault.feedback.add(NoteKind::cause, hang_code,
                       fmt::format("The code hangs, and is not just slow: it is quick for {}, but "
                                   "does not end for {}. Look for a loop whose "
                                   "end is never reached, as when a counter overflows, or for "
                                   "threads that wait for each other.",
                                   quick.description, stopped.description));
    note_failing_case(fault, module.source_name, too_slow);
    return fault;
}

std::optional<Fault> climb(const JudgeContext& context, const Module& module,
                           const std::vector<Case>& steps) {
    constexpr int calls_a_step =
        2; // The first may pay for a warm-up, and a hang may need a second.
    const Seconds limit = context.assignment.limits.large_case;
    // Windows ends a kernel after 2 s on a card that drives a display, and Linux somewhat later.
    const std::optional<Gpu>& gpu = context.platform.gpu;
    const Seconds earliest_stop = gpu && gpu->has_watchdog ? std::min(limit, Seconds(2)) : limit;
    WorkerProcess worker(context.platform, context.assignment.limits, module, steps,
                         {.records_events = context.platform.backend->is_gpu,
                          .is_timed = false,
                          .new_memory = NewMemory::as_it_comes});
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const Problem problem = context.problems.inputs_alone(steps[i]);
        Seconds quickest = limit;
        for (int calls = 0; calls < calls_a_step; ++calls) {
            const Call call = worker.call(problem, limit);
            if (call.early_exit) {
                return i > 0 && call.early_exit->exit_status.limit == Limit::time
                           ? std::optional(
                                 hang_fault(module, steps.back(), steps[i - 1], steps[i], limit))
                           : std::nullopt;
            }
            // A GPU's events leave out the upload of the inputs.
            quickest = std::min(quickest, call.between_events > Seconds(0) ? call.between_events
                                                                           : call.until_computed);
        }
        if (i + 1 < steps.size() &&
            quickest * most_slowdown * steps[i + 1].work / steps[i].work >= earliest_stop) {
            break;
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Fault> hang_on(const JudgeContext& context, const Sources& sources,
                             const Module& module, const Case& too_slow) {
    const std::vector<Case> steps = steps_up_to(*context.assignment.task, too_slow);
    if (steps.size() < 2) {
        return std::nullopt;
    }
    Build build = module;
    // Code that uses the task's macros needs a build for each size.
    if (!module.builds.empty()) {
        Assignment with_steps = context.assignment;
        with_steps.cases = {{}, steps};
        build = context.platform.compile(with_steps, sources);
    }
    try {
        const Module* built = std::get_if<Module>(&build);
        return built != nullptr ? climb(context, *built, steps) : std::nullopt;
    } catch (const TaskFailure&) {
        return std::nullopt; // The task's author never saw these sizes, and need not provide for
                             // them.
    }
}

} // namespace espgrade
