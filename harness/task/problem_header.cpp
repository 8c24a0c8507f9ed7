#include "harness/task/problem_header.hpp"

#include "harness/support/tokens.hpp"
#include "harness/task/element_types.hpp"

#include <fmt/core.h>

#include <set>

namespace espgrade {
namespace {

constexpr const char* problem_template = R"cpp(#pragma once
#include "reference/expected_numbers.hpp"
#include "reference/task_call.hpp"
{further_includes}#include "{header}"

using espgrade::Cause;
using espgrade::parallel_for;
using espgrade::Random;

struct Problem {{
{inputs}    espgrade::DataFile file;
}};
struct Answer {{
{expected}}};
struct Outputs {{
{outputs}}};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
{signature_checks}
#pragma GCC diagnostic pop
#line 1 "problem.h"
void solve(const Problem& problem, Answer& answer);

#ifdef __CUDACC__
extern "C" unsigned long espgrade_solve(void** buffers, const unsigned long* bytes,
                                        const double* numbers) {{
    Problem problem{{}};
    Answer answer;
{numbers}{device_views}    solve(problem, answer);
    return 0;
}}
#else
struct Failure {{
    std::string case_name;
    Problem problem;
    Answer expected;
    Outputs got;
}};

void make_inputs(Problem& problem, Random& random);
{check_declaration}[[gnu::weak]] Cause likely_cause(const std::vector<Failure>& failures);

#define ESPGRADE_PART(part) memory + frame.part.offset, frame.part.bytes
#define ESPGRADE_START_OF(part, most) memory + frame.part.offset, std::min<std::size_t>(frame.part.bytes, most)
namespace espgrade {{
constexpr TaskTraits task_traits{{{has_solve}, {judges_in_code}}};

inline ::Problem problem_in(const TaskFrame& frame, std::byte* memory) {{
    ::Problem problem{{}};
    const Numbers& numbers = frame.numbers;
{numbers}{input_views}    problem.file = {{{{ESPGRADE_PART(file)}}, {{ESPGRADE_PART(photograph)}}, frame.photograph_width}};
    return problem;
}}
inline Answer answer_in(const TaskFrame& frame, std::byte* memory) {{
    Answer answer;
{expected_views}    return answer;
}}
inline Failure failure_in(const TaskFrame& frame, std::byte* memory) {{
    const Array<const char> name(ESPGRADE_PART(case_name));
    Outputs got;
{output_views}    return {{{{name.begin(), name.end()}}, problem_in(frame, memory), answer_in(frame, memory), got}};
}}
inline void run_solve([[maybe_unused]] const ::Problem& problem, Answer answer) {{
    const Unset unset = Unset::{unset};
{resets}{solve_call}}}
inline void describe_buffer([[maybe_unused]] std::size_t buffer, [[maybe_unused]] TaskReply& reply) {{
{descriptions}}}
inline std::string run_check([[maybe_unused]] const Failure& call) {{
{comparisons}    return {check_call};
}}
}} // namespace espgrade
#include "reference/task_entry.hpp"
#endif
)cpp";

constexpr const char* check_declaration = R"cpp(using Output = Outputs;
std::string check(const Problem& problem, const Output& got);
)cpp";

/// The pieces of code that fill the template, by their names there.
using CodeParts = std::map<std::string_view, std::string>;

/// Assertions that each of the signature's types suits the buffer or the parameter of its name.
std::string signature_checks(const Task& task) {
    const TaskFunction& function = task.function;
    std::string checks;
    for (const auto& [buffer, shape, line, opencl_type] : task.buffers) {
        const bool is_replaceable = buffer.role == BufferRole::replaceable;
        if (function.passes(buffer.name, is_replaceable ? '&' + buffer.name : buffer.name)) {
            const std::string pointer = buffer.type.name + (is_replaceable ? "**" : "*");
            checks += at_line(
                line,
                fmt::format(
                    R"(static_assert(std::is_convertible_v<{0}, decltype({1})>{2}, "for this buffer, the signature needs {0} {1}");)",
                    pointer, buffer.name,
                    buffer.is_output()
                        ? fmt::format(" && !std::is_const_v<std::remove_pointer_t<decltype(+{})>>",
                                      buffer.name)
                        : ""));
        }
    }
    for (const TaskParameter& parameter : task.parameters) {
        if (parameter.type != "int" && function.passes(parameter.name, parameter.name)) {
            checks += at_line(
                parameter.line,
                fmt::format(
                    R"(static_assert(!std::is_integral_v<decltype({1})>, "for this parameter, the signature needs {0} {1}");)",
                    parameter.type, parameter.name));
        }
    }
    return at_line(function.line,
                   fmt::format("inline void espgrade_check_signature{} {{",
                               function.signature.substr(function.signature.find('(')))) +
           checks + '}';
}

/// For each place where the task's code declares or calls `name`: the token before it, and those in
/// its brackets.
std::vector<std::set<std::string>> words_around(const Task& task, std::string_view name) {
    std::string code(task.file("task.cpp"));
    for (const auto& [header, text] : included_headers(task, {"task.cpp"})) {
        code += '\n' + text;
    }
    const std::vector<Token> tokens = tokenize(code, Directives::whole);
    std::vector<std::set<std::string>> places;
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
        if (tokens[i].text == name && tokens[i + 1].text == "(") {
            std::set<std::string>& words = places.emplace_back();
            for (std::size_t k = i - 1; k < tokens.size() && (k < i || tokens[k].text != ")");
                 ++k) {
                words.emplace(tokens[k].text);
            }
        }
    }
    return places;
}

// problem.h demands the functions that these two find. One with a wrong signature is thus an error,
// and is not passed over in silence. A task without a checker may use its names for other things.

bool defines_check(const Task& task) {
    return std::ranges::any_of(words_around(task, "check"), [](const std::set<std::string>& words) {
        return words.contains("Problem") && (words.contains("string") || words.contains("Output") ||
                                             words.contains("Outputs") || words.contains("auto"));
    });
}

bool defines_solve(const Task& task) {
    return std::ranges::any_of(words_around(task, "solve"), [](const std::set<std::string>& words) {
        return words.contains("Answer") || words.contains("auto");
    });
}

/// The type of the output's member of Answer.
std::string expected_type(const ElementType& type) {
    return type.is_structure() ? fmt::format("espgrade::ExpectedStructures<{}>", type.name)
           : type.lanes > 1    ? fmt::format("espgrade::ExpectedVectors<{}, {}, {}>", type.name,
                                             number_type_name(type.format), type.lanes)
                               : fmt::format("espgrade::Expected<{}, {}>", type.name,
                                             number_type_name(type.format));
}

void add_parameters(const Task& task, CodeParts& parts) {
    for (std::size_t i = 0; i < task.parameters.size(); ++i) {
        const TaskParameter& parameter = task.parameters[i];
        parts["inputs"] +=
            at_line(parameter.line, fmt::format("{} {};", parameter.type, parameter.name));
        parts["numbers"] += fmt::format("    problem.{} = static_cast<{}>(numbers[{}]);\n",
                                        parameter.name, parameter.type, i);
    }
}

/// `on_device` counts the buffers of expected.cu, which gets each input and then the expected
/// values.
void add_buffer(const TaskBuffer& known, std::size_t index, std::size_t& on_device,
                CodeParts& parts) {
    const CaseBuffer& buffer = known.unsized;
    const auto code = [&](const char* pattern) {
        return fmt::format(fmt::runtime(pattern), fmt::arg("name", buffer.name),
                           fmt::arg("type", buffer.type.name), fmt::arg("b", index),
                           fmt::arg("on_device", on_device),
                           fmt::arg("bytes", buffer.type.element_bytes()));
    };
    // A structure that is returned gets more room than it needs, as task.toml does not state its
    // size.
    const bool has_spare_room = buffer.is_return_value() && buffer.type.is_structure();
    parts["inputs"] += at_line(
        known.line,
        code(
            has_spare_room
                ? R"(static_assert(sizeof({type}) <= {bytes}, "the returned structure is too large");)"
                : R"(static_assert(sizeof({type}) == {bytes}, "'bytes' is wrong");)"));
    if (buffer.has_input()) {
        parts["inputs"] += at_line(known.line, code("espgrade::Array<{type}> {name};"));
        parts["input_views"] += code("    problem.{name} = {{ESPGRADE_PART(inputs[{b}])}};\n");
        parts["device_views"] +=
            code("    problem.{name} = {{buffers[{on_device}], bytes[{on_device}]}};\n");
        ++on_device;
    }
    if (!buffer.is_output()) {
        return;
    }
    parts["expected"] += at_line(known.line, expected_type(buffer.type) + code(" {name};"));
    parts["outputs"] += at_line(known.line, code("espgrade::Array<const {type}> {name};"));
    // Only the first output is ever asked for in part.
    parts["expected_views"] += code(
        has_spare_room ? "    answer.{name} = {{ESPGRADE_START_OF(expected[{b}], sizeof(double) + "
                         "sizeof({type}))}};\n"
        : parts["output_views"].empty()
            ? "    answer.{name} = {{ESPGRADE_PART(expected[{b}]), {{ESPGRADE_PART(wanted)}}}};\n"
            : "    answer.{name} = {{ESPGRADE_PART(expected[{b}])}};\n");
    parts["output_views"] +=
        code(has_spare_room ? "    got.{name} = {{ESPGRADE_START_OF(got[{b}], sizeof({type}))}};\n"
                            : "    got.{name} = {{ESPGRADE_PART(got[{b}])}};\n");
    parts["device_views"] +=
        code("    answer.{name} = {{buffers[{on_device}], bytes[{on_device}]}};\n");
    parts["resets"] += code("    answer.{name}.reset(unset);\n");
    if (buffer.type.is_structure()) {
        parts["further_includes"] = "#include \"reference/expected_structures.hpp\"\n";
        parts["descriptions"] +=
            code("    if (buffer == {b}) {{ decltype(Answer::{name})::describe(reply); }}\n");
        parts["comparisons"] += code("    if (auto text = call.expected.{name}.compare(\"{name}\", "
                                     "call.got.{name}); !text.empty()) {{ return text; }}\n");
    }
    ++on_device;
}

} // namespace

std::string problem_header(const Task& task) {
    CodeParts parts;
    add_parameters(task, parts);
    std::size_t on_device = 0;
    for (std::size_t b = 0; b < task.buffers.size(); ++b) {
        add_buffer(task.buffers[b], b, on_device, parts);
    }
    const bool has_check = defines_check(task);
    const bool has_solve = !has_check || defines_solve(task);
    const auto part = [&](const char* name) { return fmt::arg(name, parts[name]); };
    return fmt::format(
        fmt::runtime(problem_template), fmt::arg("header", task.header),
        fmt::arg("signature_checks", signature_checks(task)), fmt::arg("has_solve", has_solve),
        fmt::arg("judges_in_code", has_check || !parts["comparisons"].empty()),
        fmt::arg("unset", has_check ? "is_free" : "is_a_mistake"),
        fmt::arg("solve_call", has_solve ? "    ::solve(problem, answer);\n" : ""),
        fmt::arg("check_declaration", has_check ? check_declaration : ""),
        fmt::arg("check_call", has_check ? "::check(call.problem, call.got)" : "\"\""),
        part("further_includes"), part("inputs"), part("expected"), part("outputs"),
        part("numbers"), part("device_views"), part("input_views"), part("expected_views"),
        part("output_views"), part("resets"), part("comparisons"), part("descriptions"));
}

std::string at_line(int line, std::string_view code) {
    return fmt::format("#line {} \"task.toml\"\n    {}\n", line, code);
}

} // namespace espgrade
