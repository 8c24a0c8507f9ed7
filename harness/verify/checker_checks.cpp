// Feeds a task's checker wrong answers, which are made from a right solution's.
#include "harness/verify/verification.hpp"

#include "harness/judge/check.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// What a right solution gave for a case, with two seeds.
struct RightAnswer {
    SharedProblem problem;
    Outputs outputs{};
    Outputs for_other_seed{};
};

/// The listed small cases, the largest first. Empty if the solution cannot be run here, or is
/// wrong.
std::vector<RightAnswer> right_answers(const JudgeContext& context, const Sources& solution) {
    constexpr std::size_t most_cases = 5;
    std::vector<Case> cases = small_cases(context.assignment);
    std::erase_if(cases, [](const Case& test_case) { return test_case.is_added; });
    std::ranges::stable_sort(cases, std::greater{}, &Case::work);
    cases.resize(std::min(cases.size(), most_cases));

    const Platform& platform = context.platform;
    const bool is_yardstick = solution.front().name == yardstick_file(context.assignment.track);
    const Build build = is_yardstick && platform.backend->is_timed()
                            ? platform.reference(platform.backend->yardstick)
                            : platform.compile(context.assignment, solution);
    if (!std::holds_alternative<Module>(build)) {
        return {};
    }
    WorkerProcess worker(platform, context.assignment.limits, std::get<Module>(build), cases,
                         {.is_timed = false});
    const auto right_outputs_of = [&](const SharedProblem& problem) {
        Call call = worker.call(*problem, time_limit_for(problem->test_case, context));
        return call.early_exit || compare(*problem, call.outputs) ? Outputs()
                                                                  : std::move(call.outputs);
    };
    std::vector<RightAnswer> answers;
    for (const Case& test_case : cases) {
        RightAnswer& answer = answers.emplace_back(RightAnswer{context.problems.solved(test_case)});
        answer.outputs = right_outputs_of(answer.problem);
        if (!answer.outputs.empty()) {
            answer.for_other_seed = right_outputs_of(context.problems.solved(test_case, 1));
        }
        if (answer.for_other_seed.empty()) {
            return {};
        }
    }
    return answers;
}

/// `what` names the answer if the checker fails on it.
bool is_accepted(const Problem& problem, const Outputs& outputs, std::string_view what) {
    try {
        return !compare(problem, outputs);
    } catch (const TaskFailure& failure) {
        throw TaskFailure(fmt::format("With {}, {}. A student's output may hold anything, so test "
                                      "each value before using it as an index or a count",
                                      what, failure.what()));
    }
}

using WrongOutputs = std::function<Outputs(const RightAnswer&)>;

/// A small or special case may rightly have such an answer, so only the largest has to reject it.
void try_whole_answers(std::span<const RightAnswer> answers, Words& faults) {
    const std::map<std::string, WrongOutputs> wrong_answers{
        {"zeros",
         [](const RightAnswer& right) {
             Outputs zeros = right.outputs;
             for (std::vector<std::byte>& output : zeros) {
                 std::ranges::fill(output, std::byte{});
             }
             return zeros;
         }},
        {"outputs that are left as they were",
         [](const RightAnswer& right) { return initial_outputs(*right.problem); }},
        {"another seed's answer", &RightAnswer::for_other_seed}};
    for (const auto& [name, make] : wrong_answers) {
        Words passed;
        for (const RightAnswer& right : answers) {
            const Outputs outputs = make(right);
            // A case's file may be all of its input.
            const bool may_be_right =
                right.problem->test_case.file && outputs == right.for_other_seed;
            if (is_accepted(*right.problem, outputs, name) && !may_be_right) {
                passed.push_back(right.problem->test_case.name);
            }
        }
        if (2 * passed.size() > answers.size() ||
            std::ranges::count(passed, answers.front().problem->test_case.name) > 0) {
            faults.push_back(fmt::format("It passes {}, in: {}.", name, join(passed, ", ")));
        }
    }
}

/// The elements of an output that the solution has written. The others may well be free.
std::vector<std::size_t> written_elements(const RightAnswer& right, std::size_t b) {
    const CaseBuffer& buffer = right.problem->test_case.buffers[b];
    const std::size_t bytes = buffer.type.element_bytes();
    const std::vector<std::byte> before = std::move(initial_outputs(*right.problem)[b]);
    std::vector<std::size_t> written;
    for (std::size_t i = 0; i < buffer.elements(); ++i) {
        if (buffer.is_return_value() ||
            std::memcmp(&before[i * bytes], &right.outputs[b][i * bytes], bytes) != 0) {
            written.push_back(i);
        }
    }
    return written;
}

/// How often the checker has let a damage at one place pass.
struct DamageCounts {
    int tried = 0;
    int rejected = 0;
    bool passes_only_nan = false;
};

/// Makes the element huge, then -1 or NaN, then zero, and last changes one bit of it.
void damage_element(const RightAnswer& right, std::size_t b, std::size_t index,
                    DamageCounts& counts) {
    const CaseBuffer& buffer = right.problem->test_case.buffers[b];
    const auto passes_with = [&](std::string_view value,
                                 const std::function<void(std::span<std::byte>)>& change) {
        Outputs outputs = right.outputs;
        change(std::span(outputs[b])
                   .subspan(index * buffer.type.element_bytes(), buffer.type.element_bytes()));
        const bool passes = is_accepted(*right.problem, outputs,
                                        fmt::format("{} in {}[{}]", value, buffer.name, index));
        counts.rejected += passes ? 0 : 1;
        return passes;
    };
    const auto filled_with = [](int byte) {
        return
            [byte](std::span<std::byte> element) { std::ranges::fill(element, std::byte(byte)); };
    };
    const bool passes_huge = passes_with("a huge value", filled_with(0x7b));
    const bool passes_nan =
        passes_with(buffer.type.is_real() ? "NaN" : "all bits set", filled_with(0xff));
    passes_with("zero", filled_with(0));
    passes_with("a changed bit",
                [](std::span<std::byte> element) { element.front() ^= std::byte{1}; });
    counts.passes_only_nan |= buffer.type.is_real() && passes_nan && !passes_huge;
    ++counts.tried;
}

void try_damaged_answers(std::span<const RightAnswer> answers, std::size_t b, Words& faults) {
    constexpr std::array places{"first", "middle", "last"};
    std::array<DamageCounts, places.size()> counts{};
    for (const RightAnswer& right : answers) {
        const std::vector<std::size_t> written = written_elements(right, b);
        // With one element written, a checker that reads only the first would seem to see all
        // three.
        const bool is_telling = written.size() >= places.size() || &right == &answers.front();
        for (std::size_t place = 0; place < places.size() && !written.empty(); ++place) {
            DamageCounts ignored;
            damage_element(right, b, written[place * (written.size() - 1) / 2],
                           is_telling ? counts[place] : ignored);
        }
    }
    const std::string& name = answers.front().problem->test_case.buffers[b].name;
    if (std::ranges::any_of(counts, &DamageCounts::passes_only_nan)) {
        faults.push_back(fmt::format("It passes NaN in {}. Every comparison with NaN is false, so "
                                     "write !(error <= tolerance), and not error > tolerance.",
                                     name));
    }
    Words overlooked;
    for (std::size_t place = 0; place < places.size(); ++place) {
        if (counts[place].tried > 0 && counts[place].rejected == 0) {
            overlooked.emplace_back(places[place]);
        }
    }
    if (!overlooked.empty()) {
        faults.push_back(fmt::format(
            "It passes any value in the {} of the elements of {} that a right solution writes. If "
            "those may hold anything, add a right sample that leaves them alone.",
            join(overlooked, " and the "), name));
    }
}

Words checker_faults(std::span<const RightAnswer> answers) {
    Words faults;
    try_whole_answers(answers, faults);
    const std::vector<CaseBuffer>& buffers = answers.front().problem->test_case.buffers;
    for (std::size_t b = 0; b < buffers.size(); ++b) {
        if (buffers[b].is_output()) {
            try_damaged_answers(answers, b, faults);
        }
    }
    return faults;
}

} // namespace

std::vector<TaskFinding> verify_checker(const JudgeContext& context,
                                        std::span<const Sources> solutions) {
    if (!context.problems.task_program()
             .traits(small_cases(context.assignment).front())
             .judges_in_code) {
        return {};
    }
    std::vector<TaskFinding> findings;
    // One solution may write elements that the checker rightly ignores, so each gets its turn.
    for (const Sources& solution : solutions) {
        const std::vector<RightAnswer> answers = right_answers(context, solution);
        if (answers.empty()) {
            continue;
        }
        const Words faults = checker_faults(answers);
        if (faults.empty()) {
            return {
                {Soundness::ok, "checker",
                 "It fails zeros, unwritten outputs, another seed's answer and damaged answers."}};
        }
        findings = mapped<TaskFinding>(faults, [](const std::string& fault) {
            return TaskFinding{Soundness::fault, "checker", fault};
        });
    }
    if (findings.empty()) {
        findings.push_back({Soundness::unchecked, "checker",
                            "Whether it fails wrong answers, as no right solution runs here."});
    }
    return findings;
}

} // namespace espgrade
