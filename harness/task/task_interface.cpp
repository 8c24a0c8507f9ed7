#include "harness/task/task_interface.hpp"

#include <fmt/format.h>

#include <limits>
#include <regex>

namespace espgrade {
namespace {

std::vector<ElementType> number_types() {
    using enum ElementKind;
    return {{"float", 4, real},
            {"double", 8, real},
            {"bool", 1, unsigned_integer},
            {"char", 1, signed_integer},
            {"unsigned char", 1, unsigned_integer},
            {"short", 2, signed_integer},
            {"unsigned short", 2, unsigned_integer},
            {"int", 4, signed_integer},
            {"unsigned", 4, unsigned_integer},
            {"unsigned int", 4, unsigned_integer},
            {"long long", 8, signed_integer},
            {"unsigned long long", 8, unsigned_integer},
            {"size_t", 8, unsigned_integer},
            {"int8_t", 1, signed_integer},
            {"uint8_t", 1, unsigned_integer},
            {"int16_t", 2, signed_integer},
            {"uint16_t", 2, unsigned_integer},
            {"int32_t", 4, signed_integer},
            {"uint32_t", 4, unsigned_integer},
            {"int64_t", 8, signed_integer},
            {"uint64_t", 8, unsigned_integer}};
}

std::string number_type_names() { return join(mapped(number_types(), &ElementType::name), ", "); }

ElementType element_type(const std::string& name) {
    const std::vector<ElementType> known = number_types();
    const auto found = std::ranges::find(known, name, &ElementType::name);
    return found != known.end() ? *found : ElementType{name};
}

void read_identifier(TomlSection& section, std::string_view key, std::string& name) {
    read_matching(section, key, name, R"(^[A-Za-z]\w{0,30}$)",
                  "a name as in C++, of up to 31 letters");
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
    ElementType& type = buffer.unsized.type;
    read_matching(section, "type", type.name, R"(^[A-Za-z_][\w: ]*$)", "an element's type in C++");
    type = element_type(type.name);
    section.read("role", buffer.unsized.role);
    if (type.kind == ElementKind::structure) {
        if (buffer.unsized.is_output() || !section.has("bytes")) {
            section.refuse("type",
                           fmt::format("has to be one of: {}. An input may also have a type "
                                       "of the interface, with its size as 'bytes'",
                                       number_type_names()));
        }
        int bytes = 0;
        section.read("bytes", bytes, {1, 4096});
        type.bytes = static_cast<std::size_t>(bytes);
        read_identifier(section, "opencl_type", buffer.opencl_type);
    }
    section.read("shape", buffer.shape);
    if (buffer.shape.empty() || buffer.shape.size() > 3) {
        section.refuse("shape", R"(has to have one to three sizes, such as ["rows", "columns"])");
    }
    for (const std::string& formula : buffer.shape) {
        require_formula(section, "shape", formula, task);
    }
    section.finish();
    return buffer;
}

void read_function(TomlSection& root, Task& task) {
    TaskFunction& function = task.function;
    constexpr std::size_t longest = 2000;
    root.read("signature", function.signature);
    if (function.signature.size() > longest) {
        root.refuse("signature", fmt::format("is longer than {} characters", longest));
    }
    function.signature = trimmed(std::regex_replace(function.signature, std::regex(R"(\s+)"), " "));
    function.line = root.line("signature");
    const auto parts = search_lines(function.signature, R"(^([\w ]*\w) +(\w+) *\(([^()/]*)\);?$)");
    if (!parts) {
        root.refuse(
            "signature",
            "has to be like \"void sum(const float* a, float* c, int n)\", with no comment");
    }
    function.signature.resize(function.signature.rfind(')') + 1);
    function.returned_type = parts->at(1);
    function.name = parts->at(2);
    for (const std::string_view parameter : split(parts->at(3), ',')) {
        const std::string name = first_group(trimmed(parameter), R"([ *&](\w+)(\[\])?$)");
        if (name.empty()) {
            root.refuse("signature", fmt::format("has to name its '{}'", trimmed(parameter)));
        }
        function.parameter_names.push_back(name);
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
        const ElementType type = element_type(function.returned_type);
        if (type.kind == ElementKind::structure) {
            root.refuse("signature", "has to return void, or one of: " + number_type_names());
        }
        task.buffers.push_back({{"returned", type, BufferRole::returned}, {}, function.line});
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
