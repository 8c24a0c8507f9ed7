// Reads task.toml.
#include "harness/support/digest.hpp"
#include "harness/support/tokens.hpp"
#include "harness/task/case_table.hpp"
#include "harness/task/opencl_interface.hpp"
#include "harness/task/python_interface.hpp"
#include "harness/task/speed_shares.hpp"
#include "harness/task/task_interface.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

void read_formula(TomlSection& section, std::string_view key, std::string& formula,
                  const Task& task, const NamedValues& names = {}) {
    section.read(key, formula);
    if (section.has(key)) {
        require_formula(section, key, formula, task, names);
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
    const Words known_hints{"few_blocks",   "atomics",  "pow_in_loop",        "double_precision",
                            "local_memory", "division", "one_point_a_thread", "allocation_or_copy"};
    root.read("hints", task.hints);
    for (const std::string& hint : task.hints) {
        if (std::ranges::count(known_hints, hint) == 0) {
            root.refuse("hints", "can have: " + join(known_hints, ", "));
        }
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

void read_rules_on_code(TomlSection& root, Task& task) {
    root.read("several_sources", task.takes_several_sources);
    root.read("forbid", task.forbidden);
    for (const std::string& name : task.forbidden) {
        if (contains(name, "\n") || !search_lines(name, R"(^\w[\w./+-]{0,63}$)")) {
            root.refuse("forbid",
                        R"(takes names of headers and libraries, such as "thrust/" or "cublas", )"
                        R"(and of Python's modules, such as "torch")");
        }
    }
}

TaskTrack read_track(TomlSection section, Track track, const Task& task,
                     const std::vector<Case>& checked) {
    const TrackInfo& info = info_of(track);
    const auto on_track = [&](const TaskFunction& function) {
        return track == Track::opencl ? opencl_function(task, function) : function;
    };
    TaskTrack settings{on_track(task.function), info.flags, {checked, {}}};
    if (task.set_up) {
        settings.set_up = on_track(*task.set_up);
    }
    section.read("flags", settings.flags);
    const TaskTrack* defaults = info.defaults_from && task.tracks.contains(*info.defaults_from)
                                    ? &task.on(*info.defaults_from)
                                    : nullptr;
    settings.threshold = defaults != nullptr ? defaults->threshold : Threshold{};
    read_speed_shares(section, settings.threshold);
    if (defaults != nullptr && !section.has("timed")) {
        settings.cases = defaults->cases;
        settings.parallelism = defaults->parallelism;
    } else {
        section.require({"timed"});
    }
    read_cases(task, section, "checked", settings.cases.checked);
    read_cases(task, section, "timed", settings.cases.timed);
    if (info.uses_gpu() && (!settings.parallelism || section.has("parallelism"))) {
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
    for (const Track track : all_tracks) {
        if (!root.has(name_of(track)) &&
            !(info_of(track).defaults_from && task.files.contains(yardstick_file(track)))) {
            continue;
        }
        if (const std::string obstacle = track == Track::opencl ? obstacle_to_opencl(task) : "";
            !obstacle.empty()) {
            root.refuse("signature", "does not suit the OpenCL track: " + obstacle);
        }
        task.tracks[track] = read_track(root.section(name_of(track)), track, task, checked);
    }
    if (task.tracks.empty()) {
        root.finish();
        root.refuse(
            "cuda",
            "is missing: a task needs at least one of the sections [cuda], [cpu] and [opencl]");
    }
    const auto is_structure_output = [](const CaseBuffer& buffer) {
        return buffer.is_output() && buffer.type.is_structure();
    };
    if ((task.files.contains("expected.cu") || task.files.contains("expected.cl")) &&
        std::ranges::any_of(task.buffers, is_structure_output, &TaskBuffer::unsized)) {
        root.refuse("buffers", "has an output of structures, which only task.cpp can solve. Remove "
                               "expected.cu and expected.cl");
    }
    const auto role_of = [](const TaskBuffer& buffer) { return buffer.unsized.role; };
    if (task.tracks.contains(Track::cpu) &&
        std::ranges::count(task.buffers, BufferRole::replaceable, role_of) > 0) {
        root.refuse("cpu", "cannot be used: only the CUDA track has replaceable buffers");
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
    for (const auto& [buffer, shape, line, opencl_type] : task.buffers) {
        parts = std::move(parts) + shape +
                Words{buffer.name, buffer.type.name + opencl_type,
                      std::to_string(static_cast<int>(buffer.role)) +
                          (buffer.is_on_host() ? " host" : "")};
    }
    parts = std::move(parts) + task.forbidden;
    if (task.takes_several_sources) {
        parts.emplace_back("several sources");
    }
    Words judging_files;
    for (const auto& [name, text] : task.files) {
        if (search_lines(
                name,
                R"(^(task\.cpp|yardstick\.c(u|pp)|expected\.cu|(yardstick|expected)(\.cl|_host\.cpp)|[^/]*\.(h|hpp|cuh))$)")) {
            judging_files.push_back(name);
        }
    }
    for (const auto& [name, text] : included_headers(task, judging_files)) {
        if (task.digest_has_includes && std::ranges::count(judging_files, name) == 0) {
            judging_files.push_back(name);
        }
    }
    std::string code = task.function.signature + task.set_up.value_or(TaskFunction{}).signature;
    for (const std::string& name : judging_files) {
        code.append("\n").append(task.file(name));
    }
    for (const Token& token : tokenize(code, Directives::split)) {
        parts.emplace_back(token.text);
    }
    return digest_of(parts);
}

} // namespace

SharedTask with_digest_of_includes(const Task& task, bool has_includes) {
    auto changed = std::make_shared<Task>(task);
    changed->digest_has_includes = has_includes;
    changed->digest = digest_of_task(*changed);
    return changed;
}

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
    read_rules_on_code(root, task);
    read_tracks(root, task);
    read_languages(root, task, Track::cuda, task.languages);
    root.finish();
    if (!is_built_in && !task.files.contains("task.cpp") &&
        !task.files.contains(compiled_task_name)) {
        throw InputError(fmt::format("there is no {}", (folder / "task.cpp").string()));
    }
    task.digest = digest_of_task(task);
    return task;
}

} // namespace espgrade
