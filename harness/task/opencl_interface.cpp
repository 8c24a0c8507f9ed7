#include "harness/task/opencl_interface.hpp"

#include "harness/support/tokens.hpp"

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

// The queue, the program and the buffers are the caller's: do not release them.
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
    if (type.kind == ElementKind::structure) {
        return buffer.opencl_type.empty() ? "void" : buffer.opencl_type;
    }
    constexpr std::array integers{"char", "short", "int", "long"};
    return type.kind == ElementKind::real
               ? type.name
               : fmt::format("{}{}", type.kind == ElementKind::unsigned_integer ? "u" : "",
                             integers.at(std::countr_zero(type.bytes)));
}

bool defines_type(std::string_view code, std::string_view name) {
    const std::vector<Token> tokens = tokenize(code, Directives::split);
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
        // A typedef ends with the name, and every use goes on.
        if (tokens[i].text == name &&
            (tokens[i + 1].text == ";" || tokens[i - 1].text == "struct" ||
             tokens[i - 1].text == "define")) {
            return true;
        }
    }
    return false;
}

} // namespace

std::string obstacle_to_opencl(const Task& task) {
    const TaskFunction& function = task.function;
    for (const char* name : {"queue", "program"}) {
        if (std::ranges::count(function.parameter_names, name) > 0) {
            return fmt::format("the name {} is taken there", name);
        }
    }
    for (const TaskBuffer& known : task.buffers) {
        const CaseBuffer& buffer = known.unsized;
        if (buffer.role != BufferRole::returned && !function.passes(buffer.name, buffer.name)) {
            return fmt::format("{} has to be a parameter by itself, and not replaceable",
                               buffer.name);
        }
        if (task.files.contains("expected.cl") && buffer.is_output() &&
            (buffer.has_input() || buffer.role == BufferRole::returned)) {
            return "expected.cl serves only tasks that return nothing and update no buffer";
        }
    }
    for (const char* kernel : {"yardstick.cl", "expected.cl"}) {
        if (task.files.contains(kernel) && !task.files.contains(own_host_file(kernel))) {
            return fmt::format("{} needs its host code in {}", kernel, own_host_file(kernel));
        }
    }
    return "";
}

TaskFunction opencl_function(const Task& task) {
    TaskFunction function = task.function;
    Words parameters = declared_parameters(function);
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (const std::string& name = function.parameter_names[i];
            task.buffer_named(name) != nullptr) {
            parameters[i] = "cl_mem " + name;
        }
    }
    function.signature = fmt::format("{} {}(cl_command_queue queue, cl_program program, {})",
                                     function.returned_type, function.name, join(parameters, ", "));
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
        if (const TaskBuffer* buffer = task.buffer_named(name)) {
            parameters.push_back(fmt::format(
                "global {}{}* {}", buffer->unsized.role == BufferRole::input ? "const " : "",
                element_in_kernel(*buffer), name));
        } else if (std::ranges::count(task.parameters, name, &TaskParameter::name) > 0 &&
                   search_lines(declared[i],
                                R"(^(const )?(int|unsigned|unsigned int|float|double) \w+$)")) {
            parameters.push_back(declared[i]);
        } else {
            continue; // A kernel takes no size_t or bool, so those are left to the student.
        }
        arguments += fmt::format("    clSetKernelArg(kernel, {0}, sizeof({1}), &{1});\n",
                                 parameters.size() - 1, name);
    }
    return {
        {"kernel.cl", fmt::format(kernel_skeleton, fmt::arg("parameters", join(parameters, ", ")))},
        {opencl_host_name,
         fmt::format(
             host_skeleton, fmt::arg("header", task.header),
             fmt::arg("signature", opencl_function(task).signature),
             fmt::arg("arguments", arguments),
             fmt::arg("ending", task.function.returned_type == "void" ? "" : "    return 0;\n"))}};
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
