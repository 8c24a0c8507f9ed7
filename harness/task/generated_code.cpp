#include "harness/task/generated_code.hpp"

#include "harness/task/element_types.hpp"
#include "harness/task/opencl_interface.hpp"
#include "harness/task/problem_header.hpp"
#include "harness/task/python_interface.hpp"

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
{declarations}#else
// A declaration in the header would win over a definition with other parameter types.
#define {function} espgrade_declared
#include "{header}"
#undef {function}
#endif
{forwarding}
extern "C" {linkage}unsigned long espgrade_solve(void** espgrade_buffers, const unsigned long*,
                                        const double* espgrade_numbers) {{
    unsigned long espgrade_bytes = 0;
{numbers}{buffers}{call}    return espgrade_bytes;
}}
{set_up})cpp";

constexpr const char* forwarding_template = R"cpp(#line {line} "task.toml"
template <class Later> static {returned} {name}{parameters} {{
#line 1 "espgrade_call.h"
    return {function}({forwarded});
}}
)cpp";

constexpr const char* set_up_template = R"cpp({forwarding}
extern "C" {linkage}__attribute__((visibility("default")))
void espgrade_set_up(const double* espgrade_numbers) {{
{numbers}{call}}}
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

bool uses_sized_integers(const Task& task) {
    std::string text = task.function.signature + std::string(task.file(task.header));
    for (const TaskBuffer& buffer : task.buffers) {
        text += ' ' + buffer.unsized.type.name;
    }
    return search_lines(text, R"(int\d+_t)").has_value();
}

/// A template of this name that passes its arguments on to the solution's function.
std::string forwarding_to(const TaskFunction& function, std::string_view name) {
    const Words forwarded = mapped(function.parameter_names, [](const std::string& parameter) {
        return fmt::format("espgrade_argument<Later, decltype({0})>{{{0}}}", parameter);
    });
    // Without an argument, the compiler would not look for the function at the end of the file.
    return (forwarded.empty() ? at_line(function.line, function.signature + ';') : "") +
           fmt::format(
               forwarding_template, fmt::arg("line", function.line), fmt::arg("name", name),
               fmt::arg("returned", function.returned_type), fmt::arg("function", function.name),
               fmt::arg("parameters", function.signature.substr(function.signature.find('('))),
               fmt::arg("forwarded", join(forwarded, ", ")));
}

std::string number_variables(const Task& task) {
    std::string code;
    for (std::size_t i = 0; i < task.parameters.size(); ++i) {
        const TaskParameter& parameter = task.parameters[i];
        code += at_line(parameter.line,
                        fmt::format("const {0} {1} = ({0})espgrade_numbers[{2}]; (void){1};",
                                    parameter.type, parameter.name, i));
    }
    return code;
}

std::string buffer_variables(const Task& task, Track track) {
    std::string code;
    for (std::size_t i = 0; i < task.buffers.size(); ++i) {
        const CaseBuffer& buffer = task.buffers[i].unsized;
        const char* pattern = track == Track::opencl && !buffer.is_on_host()
                                  ? "cl_mem {1} = (cl_mem)espgrade_buffers[{2}];"
                              : buffer.role == BufferRole::replaceable
                                  ? "{0}*& {1} = *({0}**)&espgrade_buffers[{2}];"
                                  : "{0}* {1} = ({0}*)espgrade_buffers[{2}];";
        if (buffer.role != BufferRole::returned) {
            code += at_line(task.buffers[i].line,
                            fmt::format(fmt::runtime(pattern), buffer.type.name, buffer.name, i));
        }
    }
    return code;
}

/// Calls the solution, and stores what it returns.
std::string call_statement(const Task& task, const TaskFunction& function) {
    const std::string call =
        fmt::format("espgrade_forward<void>({});", join(function.arguments, ", "));
    const CaseBuffer& last = task.buffers.back().unsized;
    return at_line(function.line,
                   !last.is_return_value()
                       ? call
                       : fmt::format("const auto espgrade_value = {} __builtin_memcpy({}, "
                                     "&espgrade_value, sizeof espgrade_value);",
                                     call,
                                     last.role == BufferRole::returned ? "&espgrade_bytes"
                                                                       : "(void*)returned"));
}

std::string call_header(const Task& task, Track track) {
    const TaskFunction& function = task.on(track).function;
    const std::optional<TaskFunction>& set_up = task.on(track).set_up;
    // Each of several source files gets this header. Any one of them may define the functions, and
    // the linker keeps one copy of the code that calls them.
    const char* linkage = task.takes_several_sources ? "__attribute__((weak)) " : "";
    std::string declarations = at_line(function.line, function.signature + ';');
    std::string set_up_code;
    if (set_up) {
        declarations += at_line(set_up->line, set_up->signature + ';');
        set_up_code = fmt::format(
            set_up_template, fmt::arg("linkage", linkage),
            fmt::arg("forwarding", forwarding_to(*set_up, "espgrade_forward_set_up")),
            fmt::arg("numbers", number_variables(task)),
            fmt::arg("call", at_line(set_up->line, fmt::format("espgrade_forward_set_up<void>({});",
                                                               join(set_up->arguments, ", ")))));
    }
    return fmt::format(
        call_template, fmt::arg("header", task.header), fmt::arg("converting", converting_macro),
        fmt::arg("opencl", track == Track::opencl ? opencl_declarations : ""),
        // Only where it is needed, since a solution may have its own typedefs of these names.
        fmt::arg("integers", uses_sized_integers(task) ? "#include <stdint.h>\n" : ""),
        fmt::arg("declarations", task.takes_several_sources ? declarations : ""),
        fmt::arg("function", function.name),
        fmt::arg("forwarding", forwarding_to(function, "espgrade_forward")),
        fmt::arg("linkage", linkage), fmt::arg("numbers", number_variables(task)),
        fmt::arg("buffers", buffer_variables(task, track)),
        fmt::arg("call", call_statement(task, function)), fmt::arg("set_up", set_up_code));
}

std::string solution_with(const TaskFunction& function, std::string_view body) {
    return fmt::format("{} {{\n{}{}}}\n", function.signature, body, function.empty_return());
}

std::string pointer_comment(const Task& task) {
    const std::string on_host = task.buffer_names(BufferMemory::host);
    return on_host.empty()
               ? "// Host code cannot read or write through these device pointers.\n"
               : fmt::format("// Kernels cannot read or write {}, in the host's memory.\n",
                             on_host);
}

std::string generated_skeleton(const Task& task, Track track) {
    return fmt::format("// Check this file with: espgrade check {}\n#include \"{}\"\n\n{}{}{}",
                       solution_name(track), task.header, empty_set_up(task.on(track)),
                       track == Track::cuda ? pointer_comment(task) : "",
                       solution_with(task.function, track == Track::cuda
                                                        ? "    // Launch your kernels here.\n"
                                                        : "    // Your code.\n"));
}

} // namespace

std::string interface_header(const Task& task) {
    const std::string own_code = task.whole_interface();
    std::vector<ElementType> types;
    for (const TaskBuffer& buffer : task.buffers) {
        if (const ElementType& type = buffer.unsized.type;
            needs_definition(type) && !defines_type(own_code, type.name)) {
            types.push_back(type);
        }
    }
    const std::string definitions =
        types.empty() ? ""
                      : fmt::format("{}#line 1 \"{}\"\n", type_definitions(types), task.header);
    // The pragma comes last, so that the compiler quotes the right lines.
    return fmt::format("{}{}\n\n#pragma once\n", definitions, task.file(task.header));
}

TaskFiles generated_headers(const Task& task, Track track) {
    return {{call_header_name, call_header(task, track)},
            {problem_header_name, problem_header(task)},
            {task.header, interface_header(task)}};
}

std::string empty_set_up(const TaskTrack& track) {
    return !track.set_up
               ? ""
               : "// This is called whenever the sizes change, and is not timed.\n" +
                     solution_with(*track.set_up,
                                   "    // Allocate a workspace here, if you need one.\n") +
                     '\n';
}

Sources empty_sources(const Task& task, Track track) {
    Sources empty = skeleton_sources(task, track);
    empty.back().text = empty_set_up(task.on(track)) + solution_with(task.on(track).function, "");
    return empty;
}

Sources all_skeletons(const Task& task, const SolutionForm& form) {
    Sources files;
    for (const Language language : form.languages) {
        std::ranges::move(skeleton_sources(task, form.track, language), std::back_inserter(files));
    }
    return files;
}

Sources skeleton_sources(const Task& task, Track track, Language language) {
    if (language == Language::python) {
        return {{python_solution_name, python_skeleton(task)}};
    }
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
