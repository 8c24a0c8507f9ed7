#include "harness/task/task_interface.hpp"
#include "harness/support/tokens.hpp"
#include "harness/task/element_types.hpp"

#include <fmt/format.h>

#include <limits>
#include <regex>

namespace espgrade {
namespace {

/// The most that a function can return by value, which is more than any useful structure has.
constexpr std::size_t most_returned_bytes = 1024;

void read_identifier(TomlSection& section, std::string_view key, std::string& name) {
    read_matching(section, key, name, R"(^[A-Za-z]\w{0,30}$)",
                  "a name as in C++, of up to 31 letters");
}

/// Whether the interface may have a type of its own under a name such as float4.
bool may_define(const Task& task, const std::string& name) {
    const std::string text = task.whole_interface();
    return defines_type(text, name) ||
           std::ranges::any_of(includes_in(text), [](const Include& include) {
               return include.name.starts_with("cuda") || include.name.starts_with("vector_");
           });
}

void read_element_type(TomlSection& section, const Task& task, TaskBuffer& buffer) {
    ElementType& type = buffer.unsized.type;
    read_matching(section, "type", type.name, R"(^[A-Za-z_][\w: ]*$)", "an element's type in C++");
    type = element_type(type.name);
    if (!type.is_structure() && !section.has("bytes")) {
        return;
    }
    if (!section.has("bytes")) {
        section.refuse(
            "type",
            fmt::format("has to be {}. For a type of the interface, also give its size as 'bytes'",
                        known_element_types));
    }
    int bytes = 0;
    section.read("bytes", bytes, {1, 4096});
    if (type.is_structure() || (needs_definition(type) && may_define(task, type.name)) ||
        std::cmp_not_equal(bytes, type.element_bytes())) {
        type = {type.name, static_cast<std::size_t>(bytes)};
    }
    read_identifier(section, "opencl_type", buffer.opencl_type);
}

std::string read_new_name(TomlSection& section, const Task& task) {
    section.require({"name"});
    std::string name;
    read_identifier(section, "name", name);

    if (contains(" name file work outputs returned ", ' ' + name + ' ') ||
        std::ranges::count(task.parameters, name, &TaskParameter::name) > 0 ||
        task.buffer_named(name) != nullptr) {
        section.refuse("name", fmt::format("cannot be {}, which is taken", name));
    }
    return name;
}

TaskParameter read_parameter(TomlSection& section, const Task& task) {
    TaskParameter parameter{.name = read_new_name(section, task), .line = section.line()};
    parameter.key = parameter.name;
    read_identifier(section, "key", parameter.key);
    read_identifier(section, "macro", parameter.macro);
    section.read("choices", parameter.choices);
    if (parameter.choices.empty()) {
        const Words types{"int", "float", "double"};
        parameter.type = types[section.choice("type", types, 0)];
        parameter.most = parameter.type == "int" ? std::numeric_limits<int>::max() : 1e30;
        const Range range{-parameter.most, parameter.most};
        parameter.least = parameter.type == "int" ? 1 : range.least;
        section.read("least", parameter.least, range);
        section.read("most", parameter.most, {parameter.least, range.most});
        if (section.has("default")) {
            section.read("default", parameter.fallback.emplace(),
                         {parameter.least, parameter.most});
        }
    }
    section.finish();
    return parameter;
}

TaskBuffer read_buffer(TomlSection& section, const Task& task) {
    TaskBuffer buffer{.unsized = {read_new_name(section, task)}, .line = section.line()};
    section.require({"type", "shape", "role"});
    read_element_type(section, task, buffer);
    section.read("role", buffer.unsized.role);
    section.read("memory", buffer.unsized.memory);
    if (buffer.unsized.is_on_host() && buffer.unsized.role == BufferRole::replaceable) {
        section.refuse("memory", "cannot be the host's for a buffer that is replaceable");
    }
    section.read("shape", buffer.shape);
    if (buffer.shape.empty() || buffer.shape.size() > 4) {
        section.refuse("shape", R"(has to have one to four sizes, such as ["rows", "columns"])");
    }
    for (const std::string& formula : buffer.shape) {
        require_formula(section, "shape", formula, task);
    }
    section.finish();
    return buffer;
}

/// The function's arguments are left to the caller. `example` is a signature for the message.
TaskFunction read_signature(TomlSection& root, std::string_view key, std::string_view example) {
    constexpr std::size_t longest = 2000;
    TaskFunction function{.line = root.line(key)};
    root.read(key, function.signature);
    if (function.signature.size() > longest) {
        root.refuse(key, fmt::format("is longer than {} characters", longest));
    }
    function.signature = trimmed(std::regex_replace(function.signature, std::regex(R"(\s+)"), " "));
    const auto parts = search_lines(function.signature, R"(^([\w ]*\w) +(\w+) *\(([^()/]*)\);?$)");
    if (!parts) {
        root.refuse(key, fmt::format("has to be like \"{}\", with no comment", example));
    }
    function.signature.resize(function.signature.rfind(')') + 1);
    function.returned_type = parts->at(1);
    function.name = parts->at(2);
    for (const std::string_view parameter : split(parts->at(3), ',')) {
        const std::string name = first_group(trimmed(parameter), R"([ *&](\w+)(\[\])?$)");
        if (!name.empty()) {
            function.parameter_names.push_back(name);
        } else if (!trimmed(parameter).empty() && trimmed(parameter) != "void") {
            root.refuse(key, fmt::format("has to name its '{}'", trimmed(parameter)));
        }
    }
    return function;
}

TaskBuffer buffer_for_returned_value(TomlSection& root, const Task& task) {
    const TaskFunction& function = task.function;
    ElementType type = element_type(function.returned_type);
    if (type.is_structure()) {
        if (std::ranges::count(tokenize(task.whole_interface(), Directives::split), type.name,
                               &Token::text) == 0) {
            root.refuse("signature", fmt::format("has to return void, a type of the interface, {}",
                                                 known_element_types));
        }
        type.bytes = most_returned_bytes;
    }
    if (type.is_structure() || type.lanes > 1) {
        return {
            {returned_name, type, BufferRole::output, {}, BufferMemory::host}, {}, function.line};
    }
    return {{returned_name, type, BufferRole::returned}, {}, function.line};
}

TaskFunction read_set_up(TomlSection& root, const Task& task) {
    TaskFunction set_up = read_signature(root, "setup", "void prepare(int n)");
    if (set_up.returned_type != "void") {
        root.refuse("setup",
                    "has to return void. A solution keeps its workspace in a static variable");
    }
    if (set_up.name == task.function.name) {
        root.refuse("setup", "needs another name than the function that is timed");
    }
    for (const std::string& name : set_up.parameter_names) {
        if (std::ranges::count(task.parameters, name, &TaskParameter::name) == 0) {
            root.refuse("setup", fmt::format("has {}, which is not one of the task's 'parameters'. "
                                             "It is not timed, so it gets no buffer",
                                             name));
        }
    }
    set_up.arguments = set_up.parameter_names;
    return set_up;
}

void read_function(TomlSection& root, Task& task) {
    TaskFunction& function = task.function =
        read_signature(root, "signature", "void sum(const float* a, float* c, int n)");
    for (const std::string& name : function.parameter_names) {
        const TaskBuffer* buffer = task.buffer_named(name);
        const bool is_buffer = buffer != nullptr;
        if (!is_buffer && std::ranges::count(task.parameters, name, &TaskParameter::name) == 0 &&
            !root.has("arguments")) {
            root.refuse("signature",
                        fmt::format("has {}, which is neither a buffer nor a parameter. "
                                    "Make it one, or list the 'arguments'",
                                    name));
        }
        function.arguments.push_back(
            is_buffer && buffer->unsized.role == BufferRole::replaceable ? '&' + name : name);
    }
    for (const TaskBuffer& buffer : task.buffers) {
        if (!root.has("arguments") &&
            std::ranges::count(function.parameter_names, buffer.unsized.name) == 0) {
            root.refuse("signature", "lacks the buffer " + buffer.unsized.name);
        }
    }
    root.read("arguments", function.arguments);
    if (function.arguments.size() != function.parameter_names.size()) {
        root.refuse("arguments", "has to have one for each parameter of the signature");
    }
    if (function.returned_type != "void") {
        task.buffers.push_back(buffer_for_returned_value(root, task));
    }
}

} // namespace

void read_matching(TomlSection& section, std::string_view key, std::string& text,
                   const char* pattern, std::string_view wanted) {
    section.read(key, text);
    if (section.has(key) && (contains(text, "\n") || !search_lines(text, pattern))) {
        section.refuse(key, fmt::format("has to be {}", wanted));
    }
}

void require_formula(TomlSection& section, std::string_view key, const std::string& formula,
                     const Task& task, NamedValues names) {
    for (const TaskParameter& parameter : task.parameters) {
        names[parameter.name] = 1;
    }
    try {
        evaluate(formula, names);
    } catch (const InputError& error) {
        section.refuse(key, error.what());
    }
}

void read_interface(TomlSection& root, Task& task) {
    read_matching(root, "header", task.header, R"(^[\w-]+\.(h|hpp|cuh)$)", "a header's name");
    if (root.has("header") && !task.files.contains(task.header)) {
        root.refuse("header",
                    fmt::format("names {}, which is not in the task's folder", task.header));
    }
    for (TomlSection& section : root.sections("parameters")) {
        task.parameters.push_back(read_parameter(section, task));
    }
    for (TomlSection& section : root.sections("buffers")) {
        task.buffers.push_back(read_buffer(section, task));
    }
    read_function(root, task);
    if (root.has("setup")) {
        task.set_up = read_set_up(root, task);
    }
    if (task.parameters.size() > most_parameters || task.buffers.size() > most_buffers) {
        root.refuse(task.buffers.size() > most_buffers ? "buffers" : "parameters",
                    fmt::format("is past the limit of {} parameters and {} buffers",
                                most_parameters, most_buffers));
    }
    if (std::ranges::none_of(task.buffers, &CaseBuffer::is_output, &TaskBuffer::unsized)) {
        root.refuse("buffers", "needs an output, as the function returns nothing");
    }
    root.read("promises", task.promises);
    for (const std::string& promise : task.promises) {
        require_formula(root, "promises", promise, task);
    }
}

} // namespace espgrade
