#include "harness/task/generated_code.hpp"

#include "harness/task/opencl_interface.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

// The solution is defined after this header, perhaps with other parameter types than the signature
// has. An argument of a global class type has the compiler look for it at the end of the file. The
// student's file thus stays as it is, and its macros cannot reach this code.
constexpr const char* call_template = R"cpp(#pragma once
#ifdef __CUDACC__
#include <cuda_runtime.h>
#endif
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
{integers}{opencl}
template <class Later, class Value> struct espgrade_argument {{
    Value value;
    operator Value() const {{ return value; }}
}};
#ifndef {converting}
#include "{header}"
#else
// A declaration in the header would win over a definition with other parameter types.
#define {function} espgrade_declared
#include "{header}"
#undef {function}
#endif
#line {line} "task.toml"
template <class Later> static {returned} espgrade_forward{parameters} {{
#line 1 "espgrade_call.h"
    return {function}({forwarded});
}}

extern "C" unsigned long espgrade_solve(void** espgrade_buffers, const unsigned long*,
                                        const double* espgrade_numbers) {{
    unsigned long espgrade_bytes = 0;
{locals}#line {line} "task.toml"
    {keep}espgrade_forward<void>({arguments});{copy}
    return espgrade_bytes;
}}
)cpp";

constexpr const char* opencl_declarations = R"cpp(#ifndef CL_VERSION_1_0
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#undef CL_TARGET_OPENCL_VERSION
#endif
extern "C" cl_command_queue espgrade_queue;
extern "C" cl_program espgrade_program;
)cpp";

constexpr const char* problem_template = R"cpp(#pragma once
#include "reference/task.hpp"
#include "reference/task_call.hpp"
#include "{header}"

using espgrade::Cause;
using espgrade::parallel_for;
using espgrade::Random;

struct Problem {{
{inputs}    espgrade::Array<const char> file;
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
[[gnu::weak]] Cause likely_cause(const std::vector<Failure>& failures);

#define ESPGRADE_PART(part) memory + frame.part.offset, frame.part.bytes
namespace espgrade {{
inline ::Problem problem_in(const TaskFrame& frame, std::byte* memory) {{
    ::Problem problem{{}};
    const Numbers& numbers = frame.numbers;
{numbers}{input_views}    problem.file = {{ESPGRADE_PART(file)}};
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
}} // namespace espgrade
#include "reference/task_entry.hpp"
#endif
)cpp";

std::string at_line(int line, std::string_view code) {
    return fmt::format("#line {} \"task.toml\"\n    {}\n", line, code);
}

bool uses_sized_integers(const Task& task) {
    std::string text = task.function.signature + std::string(task.file(task.header));
    for (const TaskBuffer& buffer : task.buffers) {
        text += ' ' + buffer.unsized.type.name;
    }
    return search_lines(text, R"(int\d+_t)").has_value();
}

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

std::string call_header(const Task& task, Track track) {
    const TaskFunction& function = task.on(track).function;
    std::string locals;
    for (std::size_t i = 0; i < task.parameters.size(); ++i) {
        const TaskParameter& parameter = task.parameters[i];
        locals += at_line(parameter.line,
                          fmt::format("const {0} {1} = ({0})espgrade_numbers[{2}]; (void){1};",
                                      parameter.type, parameter.name, i));
    }
    for (std::size_t i = 0; i < task.buffers.size(); ++i) {
        if (const auto& [buffer, shape, line, opencl_type] = task.buffers[i];
            buffer.role != BufferRole::returned) {
            locals += at_line(
                line, fmt::format(fmt::runtime(track == Track::opencl
                                                   ? "cl_mem {1} = (cl_mem)espgrade_buffers[{2}];"
                                               : buffer.role == BufferRole::replaceable
                                                   ? "{0}*& {1} = *({0}**)&espgrade_buffers[{2}];"
                                                   : "{0}* {1} = ({0}*)espgrade_buffers[{2}];"),
                                  buffer.type.name, buffer.name, i));
        }
    }
    const Words forwarded = mapped(function.parameter_names, [](const std::string& name) {
        return fmt::format("espgrade_argument<Later, decltype({0})>{{{0}}}", name);
    });
    const bool returns = function.returned_type != "void";
    return fmt::format(
        call_template, fmt::arg("header", task.header), fmt::arg("line", function.line),
        fmt::arg("converting", converting_macro),
        fmt::arg("opencl", track == Track::opencl ? opencl_declarations : ""),
        // Only where it is needed, since a solution may have its own typedefs of these names.
        fmt::arg("integers", uses_sized_integers(task) ? "#include <stdint.h>\n" : ""),
        fmt::arg("returned", function.returned_type), fmt::arg("function", function.name),
        fmt::arg("parameters", function.signature.substr(function.signature.find('('))),
        fmt::arg("forwarded", join(forwarded, ", ")), fmt::arg("locals", locals),
        fmt::arg("arguments", join(function.arguments, ", ")),
        fmt::arg("keep", returns ? "const auto espgrade_value = " : ""),
        fmt::arg("copy", returns ? " __builtin_memcpy(&espgrade_bytes, &espgrade_value, sizeof "
                                   "espgrade_value);"
                                 : ""));
}

std::string problem_header(const Task& task) {
    std::map<std::string_view, std::string> parts;
    for (std::size_t i = 0; i < task.parameters.size(); ++i) {
        const TaskParameter& parameter = task.parameters[i];
        parts["inputs"] +=
            at_line(parameter.line, fmt::format("{} {};", parameter.type, parameter.name));
        parts["numbers"] += fmt::format("    problem.{} = static_cast<{}>(numbers[{}]);\n",
                                        parameter.name, parameter.type, i);
    }
    // expected.cu gets each buffer's input and then its expected values, where it has them.
    std::size_t on_device = 0;
    for (std::size_t i = 0; i < task.buffers.size(); ++i) {
        const TaskBuffer& known = task.buffers[i];
        const auto code = [&](const char* pattern) {
            const CaseBuffer& buffer = known.unsized;
            return fmt::format(fmt::runtime(pattern), buffer.name, buffer.type.name, i, on_device,
                               buffer.type.bytes);
        };
        if (known.unsized.has_input()) {
            parts["inputs"] +=
                at_line(known.line, code("espgrade::Array<{1}> {0}; static_assert("
                                         "sizeof({1}) == {4}, \"'bytes' is wrong\");"));
            parts["input_views"] += code("    problem.{0} = {{ESPGRADE_PART(inputs[{2}])}};\n");
            parts["device_views"] += code("    problem.{0} = {{buffers[{3}], bytes[{3}]}};\n");
            ++on_device;
        }
        if (known.unsized.is_output()) {
            parts["expected"] += at_line(known.line, code("espgrade::Expected<{1}> {0};"));
            parts["outputs"] += at_line(known.line, code("espgrade::Array<const {1}> {0};"));
            // Only the first output is ever asked for in part.
            parts["expected_views"] +=
                code(parts["output_views"].empty()
                         ? "    answer.{0} = {{ESPGRADE_PART(expected[{2}]), "
                           "{{ESPGRADE_PART(wanted)}}}};\n"
                         : "    answer.{0} = {{ESPGRADE_PART(expected[{2}])}};\n");
            parts["output_views"] += code("    got.{0} = {{ESPGRADE_PART(got[{2}])}};\n");
            parts["device_views"] += code("    answer.{0} = {{buffers[{3}], bytes[{3}]}};\n");
            ++on_device;
        }
    }
    const auto part = [&](const char* name) { return fmt::arg(name, parts[name]); };
    return fmt::format(fmt::runtime(problem_template), fmt::arg("header", task.header),
                       fmt::arg("signature_checks", signature_checks(task)), part("inputs"),
                       part("expected"), part("outputs"), part("numbers"), part("device_views"),
                       part("input_views"), part("expected_views"), part("output_views"));
}

std::string solution_with(const TaskFunction& function, std::string_view body) {
    return fmt::format("{} {{\n{}{}}}\n", function.signature, body,
                       function.returned_type == "void" ? "" : "    return 0;\n");
}

std::string generated_skeleton(const Task& task, Track track) {
    return fmt::format(
        "// Check this file with: espgrade check {}\n#include \"{}\"\n\n{}{}", solution_name(track),
        task.header,
        track == Track::cuda ? "// Host code cannot read or write through these device pointers.\n"
                             : "",
        solution_with(task.function, track == Track::cuda ? "    // Launch your kernels here.\n"
                                                          : "    // Your code.\n"));
}

} // namespace

TaskFiles generated_headers(const Task& task, Track track) {
    return {{call_header_name, call_header(task, track)},
            {problem_header_name, problem_header(task)},
            // At the end, so that the compiler quotes the right lines.
            {task.header, fmt::format("{}\n\n#pragma once\n", task.file(task.header))}};
}

std::string empty_solution(const Task& task, Track track) {
    return solution_with(task.on(track).function, "");
}

Sources skeleton_sources(const Task& task, Track track) {
    Sources sources = track == Track::opencl
                          ? opencl_skeleton(task)
                          : Sources{{solution_name(track), generated_skeleton(task, track)}};
    const Words own_files{"skeleton" + source_suffix(track), own_host_file("skeleton")};
    for (std::size_t i = 0; i < sources.size(); ++i) {
        if (task.files.contains(own_files[i])) {
            sources[i].text = task.files.at(own_files[i]);
        }
    }
    return sources;
}

} // namespace espgrade
