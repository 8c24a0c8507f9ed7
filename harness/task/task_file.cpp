// Reads task.toml.
#include "harness/support/digest.hpp"
#include "harness/support/tokens.hpp"
#include "harness/task/case_table.hpp"
#include "harness/task/formula.hpp"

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

std::string number_type_names() {
    Words names;
    std::ranges::transform(number_types(), std::back_inserter(names), &ElementType::name);
    return join(names, ", ");
}

ElementType element_type(const std::string& name) {
    const std::vector<ElementType> known = number_types();
    const auto found = std::ranges::find(known, name, &ElementType::name);
    return found != known.end() ? *found : ElementType{name};
}

/// Reads a text that goes into generated code, a path or a line of output.
void read_matching(TomlSection& section, std::string_view key, std::string& text,
                   const char* pattern, std::string_view wanted) {
    section.read(key, text);
    if (section.find(key) != nullptr && (contains(text, "\n") || !search_lines(text, pattern))) {
        section.refuse(key, fmt::format("has to be {}", wanted));
    }
}

void read_identifier(TomlSection& section, std::string_view key, std::string& name) {
    read_matching(section, key, name, R"(^[A-Za-z]\w{0,30}$)",
                  "a name as in C++, of up to 31 letters");
}

std::string read_new_name(TomlSection& section, const Task& task) {
    section.require({"name"});
    std::string name;
    read_identifier(section, "name", name);
    const auto buffer_name = [](const TaskBuffer& buffer) { return buffer.unsized.name; };
    if (contains(" name file work outputs returned ", ' ' + name + ' ') ||
        std::ranges::count(task.parameters, name, &TaskParameter::name) > 0 ||
        std::ranges::count(task.buffers, name, buffer_name) > 0) {
        section.refuse("name", fmt::format("cannot be {}, which is taken", name));
    }
    return name;
}

void require_formula(TomlSection& section, std::string_view key, const std::string& formula,
                     const Task& task, NamedValues names = {}) {
    for (const TaskParameter& parameter : task.parameters) {
        names[parameter.name] = 1;
    }
    try {
        evaluate(formula, names);
    } catch (const InputError& error) {
        section.refuse(key, error.what());
    }
}

void read_formula(TomlSection& section, std::string_view key, std::string& formula,
                  const Task& task, const NamedValues& names = {}) {
    section.read(key, formula);
    if (section.find(key) != nullptr) {
        require_formula(section, key, formula, task, names);
    }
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
        if (section.find("default") != nullptr) {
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
    read_matching(section, "type", type.name, R"(^[A-Za-z][\w: ]*$)", "an element's type in C++");
    type = element_type(type.name);
    section.read("role", buffer.unsized.role);
    if (type.kind == ElementKind::structure) {
        if (buffer.unsized.is_output() || section.find("bytes") == nullptr) {
            section.refuse("type",
                           fmt::format("has to be one of: {}. An input may also have a type "
                                       "of the interface, with its size as 'bytes'",
                                       number_type_names()));
        }
        int bytes = 0;
        section.read("bytes", bytes, {1, 4096});
        type.bytes = static_cast<std::size_t>(bytes);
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
        const auto buffer = std::ranges::find(
            task.buffers, name, [](const TaskBuffer& known) { return known.unsized.name; });
        const bool is_buffer = buffer != task.buffers.end();
        if (!is_buffer && std::ranges::count(task.parameters, name, &TaskParameter::name) == 0 &&
            root.find("arguments") == nullptr) {
            root.refuse("signature",
                        fmt::format("has {}, which is neither a buffer nor a parameter. "
                                    "Make it one, or list the 'arguments'",
                                    name));
        }
        function.arguments.push_back(
            is_buffer && buffer->unsized.role == BufferRole::replaceable ? '&' + name : name);
    }
    for (const auto& [buffer, shape, line] : task.buffers) {
        if (root.find("arguments") == nullptr &&
            std::ranges::count(function.parameter_names, buffer.name) == 0) {
            root.refuse("signature", "lacks the buffer " + buffer.name);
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

void read_interface(TomlSection& root, Task& task) {
    read_matching(root, "header", task.header, R"(^[\w-]+\.(h|hpp|cuh)$)", "a header's name");
    if (root.find("header") != nullptr && !task.files.contains(task.header)) {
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

void read_speed(TomlSection& root, Task& task) {
    read_matching(root, "unit", task.unit, "^[^\x01-\x1f<>&\"]{1,24}$",
                  R"(a short text, such as "Gpixels/s")");
    root.read("unit_size", task.unit_size, {1, 1e15});
    read_formula(root, "work", task.work, task);
    read_formula(root, "traffic", task.traffic, task);
    task.work_means =
        fmt::format("A call's work is {}, and 1 {} is {} of that a second.", task.work, task.unit,
                    fmt::group_digits(static_cast<std::uint64_t>(task.unit_size)));
    root.read("work_means", task.work_means);
    Words hints;
    root.read("hints", hints);
    for (const std::string& hint : hints) {
        const std::optional<Cost> cost = enum_named<Cost>(hint);
        if (!cost) {
            root.refuse("hints",
                        "can have: " +
                            join({enum_names<Cost>.begin(), enum_names<Cost>.end()}, ", "));
        }
        task.hints.push_back(*cost);
    }
    for (TomlSection& section : root.sections("lecture")) {
        section.require({"name", "speed"});
        LectureStep& step = task.lecture.emplace_back();
        section.read("name", step.name);
        section.read("speed", step.speed, {1e-9, 1e15});
        section.finish();
    }
    std::ranges::stable_sort(task.lecture, {}, &LectureStep::speed);
}

TaskTrack read_track(TomlSection section, Track track, const Task& task,
                     const std::vector<Case>& checked) {
    TaskTrack settings{track == Track::cuda
                           ? Words{"-O3"}
                           : Words{"-O3", "-march=native", "-fopenmp", "-fno-math-errno"},
                       {checked, {}}};
    section.require({"timed"});
    section.read("flags", settings.flags);
    read_cases(task, section, "checked", settings.cases.checked);
    read_cases(task, section, "timed", settings.cases.timed);
    if (track == Track::cuda) {
        section.require({"parallelism"});
        settings.parallelism =
            read_case(task, section.section("parallelism"), parallelism_case_name);
        if (!settings.parallelism->is_small) {
            section.refuse("parallelism", fmt::format("has to be a small case ({})", task.small));
        }
    }
    section.finish();
    require_usable(task, settings.cases, section);
    return settings;
}

void read_description(TomlSection& cases, Task& task) {
    cases.read("describe", task.description);
    std::string rest = task.description;
    for (const TaskParameter& parameter : task.parameters) {
        rest = replace_all(replace_all(rest, '{' + parameter.name + '}', ""),
                           '{' + parameter.name + ':', "");
    }
    if (contains(rest, "{")) {
        cases.refuse("describe", "can have only a parameter's name in braces");
    }
}

void read_tracks(TomlSection& root, Task& task) {
    TomlSection cases = root.section("cases");
    const NamedValues totals{{"work", 1}, {"outputs", 1}};
    read_description(cases, task);
    read_formula(cases, "small", task.small, task, totals);
    read_formula(cases, "sanitized", task.sanitized, task, totals);
    std::vector<Case> checked;
    read_cases(task, cases, "checked", checked);
    cases.finish();
    for (const Track track : {Track::cuda, Track::cpu}) {
        if (root.find(name_of(track)) != nullptr) {
            task.tracks[track] = read_track(root.section(name_of(track)), track, task, checked);
        }
    }
    if (task.tracks.empty()) {
        root.finish();
        root.refuse("cuda", "is missing: a task needs the section [cuda], or [cpu], or both");
    }
    const auto role_of = [](const TaskBuffer& buffer) { return buffer.unsized.role; };
    if (task.tracks.contains(Track::cpu) &&
        std::ranges::count(task.buffers, BufferRole::replaceable, role_of) > 0) {
        root.refuse("cpu", "cannot be: only the CUDA track has replaceable buffers");
    }
}

/// Comments, spacing and wording change nothing. Nor does a new release, for a built-in task.
std::string digest_of_task(const Task& task) {
    if (task.is_built_in) {
        return task.name;
    }
    Words parts = task.function.arguments +
                  Words{task.work, task.small, task.sanitized, std::to_string(task.unit_size)};
    for (const TaskParameter& parameter : task.parameters) {
        parts = std::move(parts) + Words{parameter.name, parameter.type, parameter.macro};
    }
    for (const auto& [buffer, shape, line] : task.buffers) {
        parts = std::move(parts) + shape +
                Words{buffer.name, buffer.type.name, std::to_string(static_cast<int>(buffer.role))};
    }
    std::string code = task.function.signature;
    for (const auto& [name, text] : task.files) {
        if (search_lines(name,
                         R"(^(task\.cpp|yardstick\.c(u|pp)|expected\.cu|[^/]*\.(h|hpp|cuh))$)")) {
            code.append("\n").append(text);
        }
    }
    for (const Token& token : tokenize(code, Directives::split)) {
        parts.emplace_back(token.text);
    }
    return digest_of(parts);
}

} // namespace

Task read_task(TaskFiles files, const fs::path& folder, bool is_built_in) {
    Task task;
    task.files = std::move(files);
    task.is_built_in = is_built_in;
    const std::string path = (folder / task_file_name).lexically_normal();
    const toml::table table = parse_toml(task.file(task_file_name), path);
    TomlSection root(&table, "", path);
    root.require({"name", "signature", "parameters", "buffers", "unit", "work"});
    read_matching(root, "name", task.name, R"(^[A-Za-z0-9][\w-]{0,63}$)",
                  "of letters, digits and dashes");
    task.title = task.name;
    root.read("title", task.title);
    read_matching(root, "result", task.result, "^[a-z ]{1,24}$", R"(a noun, such as "image")");
    read_interface(root, task);
    read_speed(root, task);
    read_tracks(root, task);
    root.finish();
    if (!is_built_in && !task.files.contains("task.cpp")) {
        throw InputError(fmt::format("there is no {}", (folder / "task.cpp").string()));
    }
    task.digest = digest_of_task(task);
    return task;
}

} // namespace espgrade
