#include "harness/task/python_interface.hpp"

#include "harness/support/python_tokens.hpp"
#include "harness/task/element_types.hpp"
#include "harness/task/structure_fields.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

constexpr const char* python_call_template = R"py(from collections import namedtuple
from ctypes import c_float

{records}FUNCTIONS = [{functions}]
RETURNED_FORMAT = "{returned_format}"
RETURNED_BUFFER = {returned_buffer}
FORBIDDEN = [{forbidden}]
)py";

constexpr const char* python_skeleton_template =
    R"py(# Check this file with: espgrade check kernel.py
#
# Import one of triton, numba.cuda, cupy and pycuda, and write your kernels with it.
# Triton and Numba take the buffers as they are. For CuPy, use cupy.asarray(buffer).

{set_up}
{signature}
{rules}    {body}
)py";

struct PythonFormat {
    const char* dtype;     ///< NumPy's name.
    const char* type_code; ///< That of the array interface, which has none for bfloat16.
    const char* packed_as; ///< That of the module `struct`, which has none either.
};

const PythonFormat& python_format(NumberFormat format) {
    // In the order of NumberFormat. A structure of mixed fields comes as its bytes.
    static constexpr std::array<PythonFormat, 13> formats{{{"float32", "<f4", "f"},
                                                           {"float64", "<f8", "d"},
                                                           {"float16", "<f2", "e"},
                                                           {"bfloat16", "<u2", ""},
                                                           {"int8", "|i1", "b"},
                                                           {"int16", "<i2", "h"},
                                                           {"int32", "<i4", "i"},
                                                           {"int64", "<i8", "q"},
                                                           {"uint8", "|u1", "B"},
                                                           {"uint16", "<u2", "H"},
                                                           {"uint32", "<u4", "I"},
                                                           {"uint64", "<u8", "Q"},
                                                           {"uint8", "|u1", ""}}};
    return formats.at(static_cast<std::size_t>(format));
}

/// The numbers that a flat array of this type consists of.
struct FlatType {
    PythonFormat format;
    std::size_t bytes = 1; ///< Of one number.
    Words field_names{};   ///< Of a structure whose fields all have that format.
};

FlatType flat_type(const Task& task, const ElementType& type) {
    if (!type.is_structure()) {
        return {type.name == "bool" ? PythonFormat{"bool", "|b1", "?"} : python_format(type.format),
                type.bytes};
    }
    const std::vector<DeclaredField> fields = fields_of(task.whole_interface(), type.name);
    const auto is_like_first = [&](const DeclaredField& field) {
        return !field.is_pointer && !field.type.is_structure() &&
               field.type.format == fields.front().type.format;
    };
    if (fields.empty() || !std::ranges::all_of(fields, is_like_first)) {
        return {python_format(type.format)};
    }
    return {python_format(fields.front().type.format), fields.front().type.bytes,
            mapped(fields, &DeclaredField::name)};
}

std::string python_name(const std::string& name) {
    return is_python_keyword(name) ? name + '_' : name;
}

/// The Python for the buffer or the task's parameter of this name. Empty if there is neither.
std::string python_value(const Task& task, std::string_view name) {
    if (const TaskBuffer* buffer = task.buffer_named(name)) {
        const FlatType flat = flat_type(task, buffer->unsized.type);
        const auto index = buffer - task.buffers.data();
        return fmt::format(R"({}(addresses[{}], sizes[{}] // {}, "{}", "{}"))",
                           buffer->unsized.is_on_host() ? "on_host" : "on_device", index, index,
                           flat.bytes, flat.format.dtype, flat.format.type_code);
    }
    const auto parameter = std::ranges::find(task.parameters, name, &TaskParameter::name);
    if (parameter == task.parameters.end()) {
        return "";
    }
    const std::string number = fmt::format("numbers[{}]", parameter - task.parameters.begin());
    return parameter->type == "int"     ? fmt::format("int({})", number)
           : parameter->type == "float" ? fmt::format("c_float({}).value", number)
                                        : number;
}

struct PythonArgument {
    std::string name;
    std::string value; ///< Empty if the C++ has no counterpart.
    /// For a structure of buffers or parameters, which becomes a named tuple: its fields, and what
    /// each holds.
    Words fields{};
    Words contents{};
};

/// `expression` is one of the task's `arguments`: "n", "&grid" or "sGalaxy{ax, ay, az}".
PythonArgument python_argument(const Task& task, const std::string& name,
                               const std::string& expression) {
    const auto parts = search_lines(expression, R"(^\s*(\w+)\s*\{([\w, ]+)\}\s*$)");
    if (!parts) {
        return {python_name(name), python_value(task, first_group(expression, R"(^ *&?(\w+) *$)"))};
    }
    const Words contents = mapped(split(parts->at(2), ','), trimmed);
    const Words values =
        mapped(contents, [&](const std::string& part) { return python_value(task, part); });
    const Words fields = mapped(fields_of(task.whole_interface(), parts->at(1)),
                                [](const DeclaredField& field) { return python_name(field.name); });
    const bool fits = fields.size() == values.size() && std::ranges::count(values, "") == 0;
    return {python_name(name), fits ? fmt::format("record_{}({})", name, join(values, ", ")) : "",
            fields, contents};
}

/// If an argument is any other C++, the function gets all buffers and then all parameters instead.
/// A parameter that C++ gets only as a macro comes last.
std::vector<PythonArgument> python_arguments(const Task& task, const TaskFunction& function) {
    std::vector<PythonArgument> arguments;
    arguments.reserve(function.arguments.size());
    for (std::size_t i = 0; i < function.arguments.size(); ++i) {
        arguments.push_back(
            python_argument(task, function.parameter_names[i], function.arguments[i]));
    }
    const auto add = [&](const std::string& name) {
        arguments.push_back(python_argument(task, name, name));
    };
    const bool gets_everything = std::ranges::count(arguments, "", &PythonArgument::value) > 0;
    if (gets_everything) {
        arguments.clear();
        for (const TaskBuffer& buffer : task.buffers) {
            if (!buffer.unsized.is_return_value()) {
                add(buffer.unsized.name);
            }
        }
    }
    for (const TaskParameter& parameter : task.parameters) {
        const bool is_only_a_macro =
            !parameter.macro.empty() && std::ranges::count(function.arguments, parameter.name) == 0;
        if (gets_everything || is_only_a_macro) {
            add(parameter.name);
        }
    }
    return arguments;
}

/// How the module `struct` packs the function's value. Empty if there is none, or no such way.
std::string returned_format(const Task& task) {
    const CaseBuffer& last = task.buffers.back().unsized;
    if (!last.is_return_value()) {
        return "";
    }
    std::string format;
    for (const DeclaredField& field : last.type.is_structure()
                                          ? fields_of(task.whole_interface(), last.type.name)
                                          : std::vector{DeclaredField{"", last.type}}) {
        const std::string_view code = python_format(field.type.format).packed_as;
        // The padding before a vector is not that of its numbers.
        if (code.empty() || field.is_pointer || (field.type.lanes > 1 && !format.empty())) {
            return "";
        }
        format.append(field.count * field.type.lanes, code.front());
    }
    return format;
}

std::string buffer_rule(const Task& task, const TaskBuffer& buffer) {
    const ElementType& type = buffer.unsized.type;
    const FlatType flat = flat_type(task, type);
    std::string rule =
        fmt::format("{} is a flat array of {} in the {}'s memory", python_name(buffer.unsized.name),
                    flat.format.dtype, buffer.unsized.is_on_host() ? "host" : "GPU");
    if (type.element_bytes() > flat.bytes) {
        rule += fmt::format(", with {} numbers for each {}", type.element_bytes() / flat.bytes,
                            type.name);
    }
    return rule + (flat.field_names.empty() ? "" : ": " + join(flat.field_names, ", ")) + '.';
}

} // namespace

std::string python_call_code(const Task& task) {
    std::string records;
    std::string functions;
    for (const TaskFunction& function :
         task.set_up ? std::vector{task.function, *task.set_up} : std::vector{task.function}) {
        const std::vector<PythonArgument> arguments = python_arguments(task, function);
        for (const PythonArgument& argument : arguments) {
            if (!argument.fields.empty()) {
                records += fmt::format("{} = namedtuple('{}', '{}', rename=True)\n",
                                       argument.value.substr(0, argument.value.find('(')),
                                       argument.name, join(argument.fields, " "));
            }
        }
        functions += fmt::format(
            "\n    (\"{}\", \"{}\", lambda on_device, on_host, addresses, sizes, numbers: [{}]),",
            python_name(function.name), join(mapped(arguments, &PythonArgument::name), ", "),
            join(mapped(arguments, &PythonArgument::value), ", "));
    }
    const bool returns_in_buffer = task.buffers.back().unsized.role != BufferRole::returned;
    return fmt::format(
        python_call_template, fmt::arg("records", records), fmt::arg("functions", functions),
        fmt::arg("returned_format", returned_format(task)),
        fmt::arg("returned_buffer",
                 returns_in_buffer ? std::to_string(task.buffers.size() - 1) : "None"),
        fmt::arg(
            "forbidden",
            join(mapped(task.forbidden, [](const auto& name) { return '"' + name + '"'; }), ", ")));
}

std::string python_signature(const Task& task, const TaskFunction& function) {
    return fmt::format("def {}({}):", python_name(function.name),
                       join(mapped(python_arguments(task, function), &PythonArgument::name), ", "));
}

Words python_argument_rules(const Task& task) {
    Words rules;
    for (const PythonArgument& argument : python_arguments(task, task.function)) {
        if (!argument.fields.empty()) {
            rules.push_back(fmt::format("{} has the fields {}, which hold {}.", argument.name,
                                        join(argument.fields, ", "),
                                        join(argument.contents, ", ")));
        }
    }
    for (const TaskBuffer& buffer : task.buffers) {
        if (!buffer.unsized.is_return_value()) {
            rules.push_back(buffer_rule(task, buffer));
        }
    }
    if (const std::size_t numbers = returned_format(task).size(); numbers > 0) {
        rules.push_back(numbers == 1 ? "Return the result as a number."
                                     : fmt::format("Return the {} as a tuple of {} numbers.",
                                                   task.function.returned_type, numbers));
    }
    return rules;
}

std::string python_skeleton(const Task& task) {
    if (task.files.contains("skeleton.py")) {
        return task.files.at("skeleton.py");
    }
    std::string rules;
    for (const std::string& rule : python_argument_rules(task)) {
        rules += fmt::format("    # {}\n", rule);
    }
    const std::size_t returned = returned_format(task).size();
    return fmt::format(
        python_skeleton_template, fmt::arg("signature", python_signature(task, task.function)),
        fmt::arg("rules", rules),
        fmt::arg("set_up", !task.set_up
                               ? ""
                               : fmt::format("\n# This is called whenever the sizes change, and is "
                                             "not timed.\n{}\n    pass\n\n",
                                             python_signature(task, *task.set_up))),
        fmt::arg("body", returned == 0 ? "pass  # Launch your kernels here."
                                       : "return " + join(Words(returned, "0"), ", ")));
}

std::string obstacle_to_python(const Task& task) {
    if (!task.tracks.contains(Track::cuda)) {
        return "it is not set on the CUDA track";
    }
    return task.buffers.back().unsized.is_return_value() && returned_format(task).empty()
               ? fmt::format("it returns {}, which is neither a plain number nor a structure of "
                             "plain numbers",
                             task.function.returned_type)
               : "";
}

void read_languages(TomlSection& root, const Task& task, Track track, Languages& languages) {
    if (!root.has("languages")) {
        return;
    }
    Words names;
    root.read("languages", names);
    languages.clear();
    for (const std::string& name : names) {
        const Language language = name == "python" ? Language::python : Language::cpp;
        if (name != setting_for(track, language) || std::ranges::count(languages, language) > 0) {
            root.refuse("languages",
                        fmt::format(R"(can have "{}" and "python", each once, but has )"
                                    R"("{:.40}")",
                                    name_of(track), name));
        }
        languages.push_back(language);
    }
    if (languages.empty()) {
        root.refuse("languages", "has to have at least one language");
    }
    if (std::ranges::count(languages, Language::python) > 0) {
        if (track != Track::cuda) {
            root.refuse("languages", R"(can have "python" only on the CUDA track)");
        }
        if (const std::string obstacle = obstacle_to_python(task); !obstacle.empty()) {
            root.refuse("languages", R"(cannot have "python" for this task, as )" + obstacle);
        }
    }
}

} // namespace espgrade
