#include "harness/task/task.hpp"

#include "harness/support/encoding.hpp"
#include "harness/support/tokens.hpp"
#include "harness/support/toml_section.hpp"
#include "harness/task/element_types.hpp"
#include "harness/task/formula.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace espgrade {
namespace {

std::string described(const Task& task, const std::vector<double>& values) {
    std::string text = task.description;
    Words settings;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const TaskParameter& parameter = task.parameters[i];
        const auto whole = static_cast<std::size_t>(std::max(values[i], 0.0));
        const std::string value = !parameter.choices.empty() ? parameter.choices.at(whole)
                                  : parameter.type == "int"  ? fmt::format("{:.0f}", values[i])
                                                             : fmt::format("{:g}", values[i]);
        settings.push_back(fmt::format("{} = {}", parameter.key, value));
        text = replace_all(text, '{' + parameter.name + '}', value);
        const std::string opening = '{' + parameter.name + ':';
        if (const std::size_t start = text.find(opening); start != std::string::npos) {
            const std::size_t noun = start + opening.size();
            const std::size_t end = std::min(text.find('}', noun), text.size());
            text = replace_all(text, text.substr(start, end + 1 - start),
                               counted(whole, text.substr(noun, end - noun)));
        }
    }
    return text.empty() ? join(settings, ", ") : text;
}

CaseBuffer sized_buffer(const TaskBuffer& buffer, const NamedValues& names) {
    constexpr double most_bytes = 16.0 * 1024 * mebibyte;
    CaseBuffer sized = buffer.unsized;
    auto bytes = static_cast<double>(sized.type.element_bytes());
    for (const std::string& formula : buffer.shape) {
        const double extent = evaluate(formula, names);
        if (std::isnan(extent) || extent < 1 || extent != std::floor(extent)) {
            throw BrokenPromise(fmt::format("gives {} a size of {:g} ({}), where it takes a whole "
                                            "number from 1",
                                            sized.name, extent, formula));
        }
        bytes *= extent;
        if (bytes > most_bytes) {
            throw BrokenPromise(
                fmt::format("makes {} larger than the limit of 16 GiB", sized.name));
        }
        sized.shape.push_back(static_cast<std::size_t>(extent));
    }
    return sized;
}

NamedValues named_values(const Task& task, const std::vector<double>& values) {
    NamedValues names;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const TaskParameter& parameter = task.parameters[i];
        names[parameter.name] =
            parameter.type == "float" ? static_cast<float>(values[i]) : values[i];
    }
    return names;
}

/// Null if all hold.
const std::string* broken_promise(const Task& task, const NamedValues& names) {
    const auto broken = std::ranges::find_if(task.promises, [&](const std::string& promise) {
        const double holds = evaluate(promise, names);
        return holds == 0 || std::isnan(holds);
    });
    return broken != task.promises.end() ? &*broken : nullptr;
}

} // namespace

bool TaskFunction::passes(const std::string& parameter, const std::string& argument) const {
    const auto place = std::ranges::find(parameter_names, parameter);
    return place != parameter_names.end() && arguments[place - parameter_names.begin()] == argument;
}

std::string TaskFunction::empty_return() const {
    return returned_type == "void" ? ""
           : element_type(returned_type).is_structure() || element_type(returned_type).lanes > 1
               ? "    return {};\n"
               : "    return 0;\n";
}

std::string_view Task::file(const std::string& path) const {
    const auto found = files.find(path);
    return found != files.end() ? found->second : std::string_view();
}

std::string Task::buffer_names(BufferMemory memory) const {
    Words names;
    for (const TaskBuffer& buffer : buffers) {
        if (!buffer.unsized.is_return_value() && buffer.unsized.memory == memory) {
            names.push_back(buffer.unsized.name);
        }
    }
    if (names.size() < 2) {
        return join(names, "");
    }
    return join({names.begin(), names.end() - 1}, ", ") + " and " + names.back();
}

bool Task::has_host_buffers() const {
    return std::ranges::any_of(buffers, &CaseBuffer::is_on_host, &TaskBuffer::unsized);
}

std::string Task::whole_interface() const {
    std::string text(file(header));
    for (const auto& [path, included] : included_headers(*this, {header})) {
        text += '\n' + included;
    }
    return text;
}

std::string Task::track_names(std::string_view separator) const {
    return join(mapped(tracks, [](const auto& track) { return name_of(track.first); }), separator);
}

const TaskBuffer* Task::buffer_named(std::string_view wanted) const {
    const auto found = std::ranges::find_if(
        buffers, [&](const TaskBuffer& buffer) { return buffer.unsized.name == wanted; });
    return found != buffers.end() ? &*found : nullptr;
}

bool Task::is_size(std::size_t parameter) const {
    const TaskParameter& own = parameters[parameter];
    std::string formulas = work;
    for (const TaskBuffer& buffer : buffers) {
        formulas.append(" ").append(join(buffer.shape, " "));
    }
    // In C++, whose tokenizer this is, a formula's rounding division would start a comment.
    formulas = replace_all(formulas, "//", "/");
    return own.type == "int" && own.choices.empty() &&
           std::ranges::count(tokenize(formulas, Directives::split), own.name, &Token::text) > 0;
}

const TaskTrack& Task::on(Track track) const {
    if (!tracks.contains(track)) {
        throw InputError(fmt::format("the task {} has no {} track, only {}", name, name_of(track),
                                     track_names()));
    }
    return tracks.at(track);
}

TaskFiles included_headers(const Task& task, Words names) {
    TaskFiles headers;
    for (std::size_t i = 0; i < names.size(); ++i) {
        for (const auto& [included, is_quoted] : includes_in(task.file(names[i]))) {
            const auto found = task.files.find(fs::path(included).filename());
            if (found != task.files.end() && headers.insert(*found).second) {
                names.push_back(found->first);
            }
        }
    }
    return headers;
}

std::map<std::string, std::string> reference_sources(const TaskFiles& files) {
    std::map<std::string, std::string> sources{
        {"gpu-tuned", "yardstick.cu"},    {"cpu-parallel", "yardstick.cpp"},
        {"gpu-exact", "expected.cu"},     {"gpu-peak", "peak.cu"},
        {"opencl-tuned", "yardstick.cl"}, {"opencl-exact", "expected.cl"}};
    std::erase_if(sources, [&](const auto& source) { return !files.contains(source.second); });
    for (const auto& [name, text] : files) {
        if (const fs::path path = name; path.parent_path() == "references" &&
                                        (name.ends_with(".cu") || name.ends_with(".cpp"))) {
            sources.emplace(path.stem(), name);
        }
    }
    return sources;
}

Words as_define_flags(std::string_view macros) {
    Words flags;
    for (const std::string_view line : split(macros, '\n')) {
        if (const auto parts = search_lines(line, R"(^#define (\w+) (.*))")) {
            flags.push_back("-D" + parts->at(1) + '=' + parts->at(2));
        }
    }
    return flags;
}

Case make_case(const Task& task, std::string name, const std::vector<double>& values) {
    Case test_case{std::move(name), described(task, values)};
    NamedValues names = named_values(task, values);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const TaskParameter& parameter = task.parameters[i];
        const bool is_float = parameter.type == "float";
        const double value = test_case.numbers.at(i) = names[parameter.name];
        if (!parameter.macro.empty()) {
            test_case.macros +=
                fmt::format(fmt::runtime(parameter.type == "int" ? "#define {} {:.0f}\n"
                                                                 : "#define {} {:#.17g}{}\n"),
                            parameter.macro, value, is_float ? "f" : "");
        }
    }
    if (const std::string* promise = broken_promise(task, names)) {
        throw BrokenPromise(fmt::format("breaks the task's promise that {}", *promise));
    }
    double bytes = 0;
    for (const TaskBuffer& buffer : task.buffers) {
        bytes += static_cast<double>(
            test_case.buffers.emplace_back(sized_buffer(buffer, names)).bytes());
    }
    test_case.work = evaluate(task.work, names);
    test_case.numbers.back() = task.traffic.empty() ? bytes : evaluate(task.traffic, names);
    for (const double amount : {test_case.work, test_case.traffic()}) {
        if (!std::isfinite(amount) || amount <= 0) {
            throw BrokenPromise("has to have work and traffic above 0");
        }
    }
    names["work"] = test_case.work;
    names["outputs"] = static_cast<double>(test_case.output_elements());
    test_case.is_small = evaluate(task.small, names) != 0;
    test_case.is_sanitized = evaluate(task.sanitized, names) != 0;
    return test_case;
}

std::optional<Case> allowed_case(const Task& task, const std::vector<double>& values) {
    const auto is_in_range = [](double value, const TaskParameter& parameter) {
        return !parameter.choices.empty() || (value >= parameter.least && value <= parameter.most);
    };
    if (!std::ranges::equal(values, task.parameters, is_in_range) ||
        broken_promise(task, named_values(task, values)) != nullptr) {
        return std::nullopt;
    }
    try {
        return make_case(task, "", values);
    } catch (const BrokenPromise&) {
        return std::nullopt; // A buffer's shape is not whole.
    }
}

} // namespace espgrade
