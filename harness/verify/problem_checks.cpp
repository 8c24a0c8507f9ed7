// What can be seen of a task from its problems alone, with no solution running.
#include "harness/verify/verification.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ranges>
#include <thread>

namespace espgrade {
namespace {

bool have_same_inputs(const Problem& one, const Problem& other) {
    return std::ranges::equal(one.inputs, other.inputs, std::ranges::equal);
}

/// Without a GPU, a large case that needs expected.cu could take hours to solve.
bool can_solve_large_cases(const JudgeContext& context) {
    const Task& task = *context.assignment.task;
    return context.platform.backend->is_timed() ||
           (!task.is_built_in && !task.files.contains("expected.cu"));
}

std::vector<Case> without_added(std::vector<Case> cases) {
    std::erase_if(cases, [](const Case& test_case) { return test_case.is_added; });
    return cases;
}

/// A generator that is seeded by the time gives the same inputs throughout one second.
void wait_until_after(std::time_t second) {
    while (std::time(nullptr) <= second) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

bool is_compared_exactly(const Problem& problem, std::size_t b) {
    const Outputs none(problem.expected.size());
    const OutputView output(problem, none, b);
    return std::ranges::all_of(std::views::iota(std::size_t{0}, output.buffer.numbers()),
                               [&](std::size_t i) { return output.tolerance(i) == 0; });
}

/// A way to be wrong without solving the problem.
struct EasyAnswer {
    const char* name;
    std::function<bool(const Problem&, std::size_t b)> passes; ///< Whether buffer `b` would pass.
};

/// Where an easy answer passes for one buffer.
struct EasyPasses {
    Words cases;
    bool is_where_it_counts = false;
    bool is_exact = true;
};

bool passes_with(const Problem& problem, std::size_t b, ByteView bytes) {
    Outputs outputs(problem.expected.size());
    outputs[b].assign(bytes.begin(), bytes.end());
    const OutputView output(problem, outputs, b);
    return output.are_right(0, output.size());
}

bool passes_an_input(const Problem& problem, std::size_t b) {
    const std::vector<CaseBuffer>& buffers = problem.test_case.buffers;
    for (std::size_t input = 0; input < buffers.size(); ++input) {
        if (buffers[input].has_input() && buffers[input].type.name == buffers[b].type.name &&
            buffers[input].bytes() == buffers[b].bytes() &&
            passes_with(problem, b, problem.inputs[input])) {
            return true;
        }
    }
    return false;
}

/// Whether some element may be off by a sixteenth of its own size, or of a typical one. The
/// widest bound of a built-in task rightly comes to a nineteenth.
bool passes_a_wrong_element(const Problem& problem, std::size_t b) {
    const Outputs none(problem.expected.size());
    const OutputView output(problem, none, b);
    const std::size_t count = output.buffer.numbers();
    double squares = 0;
    for (std::size_t i = 0; i < count; ++i) {
        squares += std::isfinite(output.expected(i)) ? output.expected(i) * output.expected(i) : 0;
    }
    const double typical =
        std::isfinite(squares) ? std::sqrt(squares / static_cast<double>(count)) : 0;
    for (std::size_t i = 0; i < count; ++i) {
        // An integer may always be off by one.
        const double most = std::max({std::abs(output.expected(i)), typical,
                                      output.buffer.type.is_real() ? 0.0 : 16.0}) /
                            16;
        if (!output.is_free(i) && output.tolerance(i) > most) {
            return true;
        }
    }
    return false;
}

std::vector<EasyAnswer> easy_answers(ProblemCache& problems, const TaskTraits& traits) {
    // verify_checker() tries the other answers then, on all outputs together.
    if (traits.judges_in_code) {
        return {{"one wrong element", passes_a_wrong_element}};
    }
    const auto passes_variant = [&problems](const Problem& problem, std::size_t b, int variant) {
        const Outputs other = right_outputs(*problems.solved(problem.test_case, variant));
        return OutputView(problem, other, b).are_right(0, problem.test_case.buffers[b].numbers());
    };
    return {{"zeros",
             [](const Problem& problem, std::size_t b) {
                 return passes_with(problem, b,
                                    std::vector<std::byte>(problem.test_case.buffers[b].bytes()));
             }},
            {"the unchanged input", passes_an_input},
            // Twice, since one number may match another seed's by chance.
            {"another seed's answer",
             [=](const Problem& problem, std::size_t b) {
                 return !problem.test_case.file && passes_variant(problem, b, 1) &&
                        passes_variant(problem, b, 2);
             }},
            {"one wrong element", passes_a_wrong_element}};
}

/// By the index of the easy answer, and of the buffer.
using AllEasyPasses = std::map<std::pair<std::size_t, std::size_t>, EasyPasses>;

void try_easy_answers(std::span<const EasyAnswer> answers, const Problem& problem, bool counts,
                      AllEasyPasses& all) {
    for (std::size_t a = 0; a < answers.size(); ++a) {
        for (std::size_t b = 0; b < problem.test_case.buffers.size(); ++b) {
            if (problem.test_case.buffers[b].is_output() && answers[a].passes(problem, b)) {
                EasyPasses& passes = all[{a, b}];
                passes.cases.push_back(problem.test_case.name);
                passes.is_exact &= is_compared_exactly(problem, b);
                passes.is_where_it_counts |= counts;
            }
        }
    }
}

} // namespace

TaskFinding verify_generator(const JudgeContext& context) {
    constexpr std::size_t bytes_that_cannot_match_by_chance = 64;
    TaskProgram& program = context.problems.task_program();
    TaskProgram other_process(context.platform, context.assignment.limits);
    const auto fault = [](const Case& test_case, std::string_view what) {
        return TaskFinding{Soundness::fault, "generator",
                           fmt::format("In case {}, make_inputs {}.", test_case.name, what)};
    };
    const std::vector<Case> cases = without_added(small_cases(context.assignment));
    std::map<std::string, Problem> first_inputs;
    for (const Case& test_case : cases) {
        first_inputs.emplace(test_case.name, program.make_inputs(test_case, 1));
    }
    wait_until_after(std::time(nullptr));
    for (const Case& test_case : cases) {
        const Problem& first = first_inputs.at(test_case.name);
        const Problem other_seed = program.make_inputs(test_case, 2);
        if (!have_same_inputs(first, other_process.make_inputs(test_case, 1))) {
            return fault(
                test_case,
                "is not repeatable: the same seed gives other inputs. Draw every "
                "number from its `random`, not from the clock, and keep nothing between calls");
        }
        if (&test_case == &*std::ranges::max_element(cases, {}, &Case::work) && !test_case.file &&
            test_case.stored_bytes() > bytes_that_cannot_match_by_chance &&
            have_same_inputs(first, other_seed)) {
            return fault(test_case,
                         "gives the same inputs for every seed, so a solution can keep its "
                         "answer. Draw them from its `random`");
        }
    }
    for (const Case& added : context.assignment.cases.added) {
        try {
            context.problems.solved(added);
        } catch (const TaskFailure& failure) {
            return {Soundness::fault, "generator",
                    fmt::format("The promises allow {}, but {}. Add a promise that rules this size "
                                "out, or provide for it.",
                                added.description, failure.what())};
        }
    }
    return {Soundness::ok, "generator", "It is repeatable, and its inputs follow the seed."};
}

std::vector<TaskFinding> verify_tolerance(const JudgeContext& context, ToleranceFindings& known) {
    const std::vector<Case> cases =
        without_added(can_solve_large_cases(context) ? all_cases(context.assignment)
                                                     : small_cases(context.assignment));
    const TaskTraits traits = context.problems.task_program().traits(cases.front());
    if (!traits.has_solve) {
        return {};
    }
    const std::string& solver = context.platform.backend->exact_reference;
    Words problems{context.platform.has_reference(solver) ? solver : ""};
    for (const Case& test_case : cases) {
        problems.push_back(fmt::format("{} {}", test_case.name, fmt::join(test_case.numbers, " ")));
    }
    std::vector<TaskFinding>& findings = known[problems];
    if (!findings.empty()) {
        return findings;
    }
    const Case& largest = *std::ranges::max_element(cases, {}, &Case::work);
    const std::vector<EasyAnswer> answers = easy_answers(context.problems, traits);
    AllEasyPasses all;
    for (const Case& test_case : cases) {
        try_easy_answers(answers, *context.problems.solved(test_case),
                         &test_case == &largest || context.assignment.cases.is_timed(test_case),
                         all);
        if (!test_case.is_small && !context.platform.backend->is_timed()) {
            context.problems.forget(test_case); // It is large, and no solution will run on it.
        }
    }
    for (const auto& [place, passes] : all) {
        // A few cases may be so small or so special that an easy answer is the right one.
        if (passes.is_where_it_counts || 2 * passes.cases.size() > cases.size()) {
            findings.push_back(
                {Soundness::fault, "tolerance",
                 fmt::format(
                     "The tolerance accepts {} for {}, in these cases: {}. {}",
                     answers[place.first].name, largest.buffers[place.second].name,
                     join(passes.cases, ", "),
                     passes.is_exact
                         ? "That is the right answer there, so give other inputs."
                         : "Tighten it, or give inputs whose right answer stands out more.")});
        }
    }
    if (findings.empty()) {
        findings.push_back(
            {Soundness::ok, "tolerance",
             fmt::format("The tolerance rejects {}one element that is off by a sixteenth.",
                         traits.judges_in_code
                             ? ""
                             : "zeros, the unchanged input, another seed's answer, and ")});
    }
    if (!can_solve_large_cases(context)) {
        findings.push_back({Soundness::unchecked, "tolerance",
                            "The tolerance of the large cases, which need a GPU."});
    }
    return findings;
}

} // namespace espgrade
