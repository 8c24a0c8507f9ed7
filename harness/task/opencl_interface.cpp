#include "harness/task/opencl_interface.hpp"

#include "harness/task/element_types.hpp"
#include "harness/task/generated_code.hpp"

#include <fmt/core.h>

#include <bit>

namespace espgrade {
namespace {

constexpr const char* kernel_skeleton =
    R"cl(// Check this file and host.cpp with: espgrade check kernel.cl
kernel void solve({parameters}) {{
    // Your kernel.
}}
)cl";

constexpr const char* host_skeleton =
    R"cpp(// espgrade builds kernel.cl, and gives it to this function as `program`.
#include "{header}"
#include <CL/cl.h>

{set_up}// The queue, the program and the buffers are the caller's: do not release them.
{signature} {{
    cl_kernel kernel = clCreateKernel(program, "solve", nullptr);
{arguments}    const size_t global_size = 1;
    clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global_size, nullptr, 0, nullptr, nullptr);
    clReleaseKernel(kernel);
{ending}}}
)cpp";

Words declared_parameters(const TaskFunction& function) {
    const std::string_view text = function.signature;
    const std::size_t start = text.find('(') + 1;
    return mapped(split(text.substr(start, text.size() - 1 - start), ','), trimmed);
}

std::string element_in_kernel(const TaskBuffer& buffer) {
    const ElementType& type = buffer.unsized.type;
    return !type.is_structure()         ? opencl_type_name(type)
           : buffer.opencl_type.empty() ? "void"
                                        : buffer.opencl_type;
}

} // namespace

std::string obstacle_to_opencl(const Task& task) {
    const TaskFunction& function = task.function;
    const Words names =
        function.parameter_names + task.set_up.value_or(TaskFunction{}).parameter_names;
    for (const char* name : {"queue", "program"}) {
        if (std::ranges::count(names, name) > 0) {
            return fmt::format("the name {} is taken there", name);
        }
    }
    for (const TaskBuffer& known : task.buffers) {
        const CaseBuffer& buffer = known.unsized;
        if (!buffer.is_return_value() && !function.passes(buffer.name, buffer.name)) {
            return fmt::format("{} has to be a parameter by itself, and not replaceable",
                               buffer.name);
        }
        if (task.files.contains("expected.cl") && buffer.is_output() &&
            (buffer.has_input() || buffer.is_return_value())) {
            return "expected.cl serves only tasks that return nothing and update no buffer";
        }
        if (task.files.contains("expected.cl") && buffer.is_on_host()) {
            return "expected.cl serves no task with buffers in the host's memory";
        }
    }
    for (const char* kernel : {"yardstick.cl", "expected.cl"}) {
        if (task.files.contains(kernel) && !task.files.contains(own_host_file(kernel))) {
            return fmt::format("{} needs its host code in {}", kernel, own_host_file(kernel));
        }
    }
    return "";
}

TaskFunction opencl_function(const Task& task, TaskFunction function) {
    Words parameters = declared_parameters(function);
    for (std::size_t i = 0; i < function.parameter_names.size(); ++i) {
        const std::string& name = function.parameter_names[i];
        if (const TaskBuffer* buffer = task.buffer_named(name);
            buffer != nullptr && !buffer->unsized.is_on_host()) {
            parameters[i] = "cl_mem " + name;
        }
    }
    parameters.resize(function.parameter_names.size());
    function.signature =
        fmt::format("{} {}({})", function.returned_type, function.name,
                    join(Words{"cl_command_queue queue", "cl_program program"} + parameters, ", "));
    function.parameter_names = Words{"queue", "program"} + function.parameter_names;
    function.arguments = Words{"espgrade_queue", "espgrade_program"} + function.arguments;
    return function;
}

Sources opencl_skeleton(const Task& task) {
    const Words declared = declared_parameters(task.function);
    Words parameters;
    std::string arguments;
    for (std::size_t i = 0; i < declared.size(); ++i) {
        const std::string& name = task.function.parameter_names[i];
        if (const TaskBuffer* buffer = task.buffer_named(name);
            buffer != nullptr && !buffer->unsized.is_on_host()) {
            parameters.push_back(fmt::format(
                "global {}{}* {}", buffer->unsized.role == BufferRole::input ? "const " : "",
                element_in_kernel(*buffer), name));
        } else if (std::ranges::count(task.parameters, name, &TaskParameter::name) > 0 &&
                   search_lines(declared[i],
                                R"(^(const )?(int|unsigned|unsigned int|float|double) \w+$)")) {
            parameters.push_back(declared[i]);
        } else {
            continue; // A kernel takes no size_t, bool or host pointer, so the student passes
                      // those.
        }
        arguments += fmt::format("    clSetKernelArg(kernel, {0}, sizeof({1}), &{1});\n",
                                 parameters.size() - 1, name);
    }
    return {
        {"kernel.cl", fmt::format(kernel_skeleton, fmt::arg("parameters", join(parameters, ", ")))},
        {opencl_host_name,
         fmt::format(host_skeleton, fmt::arg("header", task.header),
                     fmt::arg("set_up", empty_set_up(task.on(Track::opencl))),
                     fmt::arg("signature", task.on(Track::opencl).function.signature),
                     fmt::arg("arguments", arguments),
                     fmt::arg("ending", task.function.empty_return()))}};
}

std::string opencl_build_options(const Task& task, const Words& flags, std::string_view macros,
                                 std::string_view code) {
    Words options = flags + as_define_flags(macros);
    for (const TaskBuffer& buffer : task.buffers) {
        if (const std::string& type = buffer.unsized.type.name;
            !buffer.opencl_type.empty() && !defines_type(code, type)) {
            options.push_back(fmt::format("-D{}={}", type, buffer.opencl_type));
        }
    }
    return join(options, " ");
}

} // namespace espgrade
