#include "harness/task/case_table.hpp"

#include <fmt/core.h>

#include <set>

namespace espgrade {
namespace {

double read_value(const TaskParameter& parameter, TomlSection& section) {
    if (!parameter.choices.empty()) {
        return static_cast<double>(section.choice(parameter.key, parameter.choices, 0));
    }
    if (!parameter.fallback) {
        section.require({parameter.key});
    }
    double value = parameter.fallback.value_or(0);
    const Range range{parameter.least, parameter.most};
    if (parameter.type == "int") {
        auto whole = static_cast<int>(value);
        section.read(parameter.key, whole, range);
        return whole;
    }
    section.read(parameter.key, value, range);
    return value;
}

} // namespace

Case read_case(const Task& task, TomlSection section, std::string name) {
    if (name.empty()) {
        section.require({"name"});
        section.read("name", name);
    }
    if (name.empty()) {
        section.refuse("name", "cannot be empty");
    }
    const std::vector<double> values = mapped<double>(
        task.parameters, [&](const TaskParameter& one) { return read_value(one, section); });
    std::string file;
    section.read("file", file);
    if (!file.empty() && !(file.starts_with("data/") && task.files.contains(file))) {
        section.refuse("file", R"(has to be one in the task's data folder, such as "data/a.txt")");
    }
    if (const std::string problem =
            is_photograph(file, task.file(file)) ? photograph_problem(task.file(file)) : "";
        !problem.empty()) {
        section.refuse("file", fmt::format("names {}, which {}", file, problem));
    }
    section.finish();
    try {
        Case test_case = make_case(task, name, values);
        if (!file.empty()) {
            test_case.file = std::make_shared<const std::string>(task.file(file));
        }
        if (is_photograph(file, task.file(file))) {
            test_case.photograph =
                std::async(std::launch::deferred, [file, bytes = test_case.file] {
                    return decode_photograph(file, *bytes);
                });
        }
        return test_case;
    } catch (const BrokenPromise& error) {
        throw BrokenPromise(fmt::format("{}: case {} {}", section.place(), name, error.what()));
    }
}

void read_cases(const Task& task, TomlSection& section, std::string_view key,
                std::vector<Case>& cases) {
    for (TomlSection& entry : section.sections(key)) {
        Case test_case = read_case(task, entry);
        if (std::ranges::count(cases, test_case.name, &Case::name) > 0) {
            entry.refuse("name",
                         fmt::format("is {}, which is the name of two cases", test_case.name));
        }
        cases.push_back(std::move(test_case));
    }
}

void require_usable(const Task& task, const CaseSet& cases, const TomlSection& section) {
    std::set<std::string> names{parallelism_case_name};
    for (const std::vector<Case>* list : {&cases.checked, &cases.timed}) {
        for (const Case& test_case : *list) {
            if (!names.insert(test_case.name).second) {
                section.refuse(test_case.name, "is the name of two cases");
            }
        }
    }
    if (std::ranges::none_of(cases.checked, &Case::is_small)) {
        section.refuse("checked", fmt::format("needs a small case ({}), or slow code would pass "
                                              "unchecked",
                                              task.small));
    }
}

std::string case_as_toml(const Task& task, const Case& test_case) {
    std::string text = fmt::format(R"({{ name = "{}")", test_case.name);
    for (std::size_t i = 0; i < task.parameters.size(); ++i) {
        const TaskParameter& parameter = task.parameters[i];
        const double value = test_case.numbers.at(i);
        if (parameter.choices.empty()) {
            text += parameter.type == "float"
                        ? fmt::format(", {} = {}", parameter.key, static_cast<float>(value))
                        : fmt::format(", {} = {}", parameter.key, value);
        } else if (value > 0) {
            text += fmt::format(R"(, {} = "{}")", parameter.key,
                                parameter.choices.at(static_cast<std::size_t>(value)));
        }
    }
    return text + " }";
}

} // namespace espgrade
