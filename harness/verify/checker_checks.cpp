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
            faults.push_back(fmt::format("The checker accepts {}, in these cases: {}.", name,
                                         join(passed, ", ")));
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

/// What the checker has made of some damages.
struct DamageCounts {
    int tried = 0;
    int rejected = 0;

    [[nodiscard]] bool is_overlooked() const { return tried > 0 && rejected == 0; }
};

struct DamageOutcome {
    bool is_rejected = false; ///< In any of its forms.
    bool passes_only_nan = false;
};

/// Makes one number huge, then -1 or NaN, then zero, and last changes one bit of it.
DamageOutcome damage_field(const RightAnswer& right, std::size_t b, std::size_t index,
                           const FieldPlace& field) {
    const CaseBuffer& buffer = right.problem->test_case.buffers[b];
    const auto passes_with = [&](std::string_view value, std::optional<int> filling) {
        Outputs outputs = right.outputs;
        const std::span number(&outputs[b][index * buffer.type.element_bytes() + field.offset],
                               field.bytes);
        if (filling) {
            std::ranges::fill(number, std::byte(*filling));
        } else {
            number.front() ^= std::byte{1};
        }
        return is_accepted(*right.problem, outputs,
                           fmt::format("{} in {}[{}]", value, buffer.name, index));
    };
    const bool passes_huge = passes_with("a huge value", 0x7b);
    const bool passes_nan = passes_with(field.is_real ? "NaN" : "all bits set", 0xff);
    const bool passes_zero = passes_with("zero", 0);
    const bool passes_changed_bit = passes_with("a changed bit", std::nullopt);
    return {!passes_huge || !passes_nan || !passes_zero || !passes_changed_bit,
            field.is_real && passes_nan && !passes_huge};
}

constexpr std::array damaged_places{"first", "middle", "last"};

/// What the checker has made of the damages to one output.
struct DamageReport {
    std::array<DamageCounts, damaged_places.size()> by_place{};
    std::vector<DamageCounts> by_field{};
    bool passes_nan = false;
};

void damage_answer(const RightAnswer& right, std::size_t b, std::span<const FieldPlace> fields,
                   DamageReport& report) {
    const std::vector<std::size_t> written = written_elements(right, b);
    const std::size_t places = std::min(written.size(), damaged_places.size());
    for (std::size_t place = 0; place < places; ++place) {
        for (std::size_t f = 0; f < fields.size(); ++f) {
            const std::size_t index =
                written[places < damaged_places.size() ? place : place * (written.size() - 1) / 2];
            const DamageOutcome outcome = damage_field(right, b, index, fields[f]);
            report.passes_nan |= outcome.passes_only_nan;
            // Of one or two elements, the first would pass for the middle or the last.
            DamageCounts ignored;
            for (DamageCounts* counts :
                 {&report.by_field[f],
                  places == damaged_places.size() ? &report.by_place[place] : &ignored}) {
                ++counts->tried;
                counts->rejected += outcome.is_rejected ? 1 : 0;
            }
        }
    }
}

void try_damaged_answers(TaskProgram& program, std::span<const RightAnswer> answers, std::size_t b,
                         Words& faults) {
    const Case& largest = answers.front().problem->test_case;
    const std::vector<FieldPlace> fields = program.fields_of(largest, b);
    DamageReport report{.by_field = std::vector<DamageCounts>(fields.size())};
    for (const RightAnswer& right : answers) {
        damage_answer(right, b, fields, report);
    }
    const std::string& name = largest.buffers[b].name;
    if (report.passes_nan) {
        faults.push_back(
            fmt::format("The checker accepts NaN in {}. Every comparison with NaN is false, so "
                        "write !(error <= tolerance), and not error > tolerance.",
                        name));
    }
    Words unread_fields;
    for (std::size_t f = 0; f < fields.size(); ++f) {
        if (report.by_field[f].is_overlooked()) {
            unread_fields.push_back(std::to_string(f + 1));
        }
    }
    if (!unread_fields.empty()) {
        return faults.push_back(
            fields.size() == 1
                ? fmt::format("The checker accepts any value in {}.", name)
                : fmt::format("The checker accepts any value in these of the {} numbers of {}: {}.",
                              fields.size(), name, join(unread_fields, ", ")));
    }
    for (std::size_t place = 0; place < damaged_places.size(); ++place) {
        if (report.by_place[place].is_overlooked()) {
            faults.push_back(fmt::format("The checker accepts any value in the {} of the elements "
                                         "of {} that a right solution writes. If that may hold "
                                         "anything, add a right sample that leaves it alone.",
                                         damaged_places[place], name));
        }
    }
}

Words checker_faults(TaskProgram& program, std::span<const RightAnswer> answers) {
    Words faults;
    try_whole_answers(answers, faults);
    const std::vector<CaseBuffer>& buffers = answers.front().problem->test_case.buffers;
    for (std::size_t b = 0; b < buffers.size(); ++b) {
        if (buffers[b].is_output()) {
            try_damaged_answers(program, answers, b, faults);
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
        const Words faults = checker_faults(context.problems.task_program(), answers);
        if (faults.empty()) {
            return {{Soundness::ok, "checker",
                     "The checker rejects zeros, unwritten outputs, another seed's answer and "
                     "damaged answers."}};
        }
        findings = mapped<TaskFinding>(faults, [](const std::string& fault) {
            return TaskFinding{Soundness::fault, "checker", fault};
        });
    }
    if (findings.empty()) {
        findings.push_back(
            {Soundness::unchecked, "checker",
             "Whether the checker rejects wrong answers, as no right solution runs here."});
    }
    return findings;
}

} // namespace espgrade
