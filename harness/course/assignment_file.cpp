#include "harness/course/assignment_file.hpp"

#include "harness/course/course_file.hpp"
#include "harness/course/course_task.hpp"
#include "harness/course/molecule_cases.hpp"
#include "harness/course/rubric_file.hpp"
#include "harness/support/toml_library.hpp"
#include "harness/task/added_cases.hpp"
#include "harness/task/case_table.hpp"
#include "harness/task/python_interface.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

void read_limits(TomlSection section, Limits& limits) {
    constexpr Range time_range{0.01, 3600};
    const auto read_amount = [&](std::string_view key, std::size_t& value, std::size_t unit) {
        auto amount = static_cast<int>(value / unit);
        section.read(key, amount, {1, 1'000'000});
        value = static_cast<std::size_t>(amount) * unit;
    };
    read_seconds(section, "compile_seconds", limits.compile, time_range);
    read_seconds(section, "small_case_seconds", limits.small_case, time_range);
    read_seconds(section, "large_case_seconds", limits.large_case, time_range);
    read_amount("memory_mib", limits.resources.memory_bytes, mebibyte);
    read_amount("files_mib", limits.resources.file_bytes, mebibyte);
    read_amount("output_mib", limits.resources.output_bytes, mebibyte);
    read_amount("threads", limits.resources.threads, 1);
    read_amount("managed_mib", limits.managed_bytes, mebibyte);
    section.finish();
}

void read_timing(TomlSection section, TimingPlan& timing) {
    section.read("processes", timing.processes, {1, 25});
    section.find("calls"); // Stored courses have this key, which no longer has any effect.
    section.read("steady", timing.steady_share, {0, 0.01});
    read_seconds(section, "extra_seconds", timing.extra, {0, 3600});
    section.read("drift", timing.drift, {0.001, 1000});
    section.read("allow_other_programs", timing.allow_other_programs);
    section.read("keeper", timing.uses_keeper);
    int card_mebibytes = 0;
    section.read("card_mib", card_mebibytes, {0, 1'000'000});
    timing.card_bytes = static_cast<std::size_t>(card_mebibytes) * mebibyte;
    section.read("device", timing.grading_device);
    section.finish();
}

void read_build(TomlSection section, Assignment& assignment) {
    section.read("flags", assignment.flags);
    std::string architecture;
    section.read("architecture", architecture);
    if (!architecture.empty()) {
        const std::string number = first_group(architecture, R"(^sm_([1-9]\d\d?)$)");
        if ("sm_" + number != architecture || number.empty()) {
            section.refuse("architecture", "has to be nvcc's name for a GPU's, such as \"sm_75\"");
        }
        assignment.architecture = std::stoi(number);
    }
    section.read("standard", assignment.standard);
    if (!assignment.standard.empty() && assignment.standard != "c++17" &&
        assignment.standard != "c++20") {
        section.refuse("standard", R"(has to be "c++17" or "c++20")");
    }
    if (!info_of(assignment.track).uses_nvcc &&
        (assignment.architecture || !assignment.standard.empty())) {
        section.refuse(assignment.architecture ? "architecture" : "standard",
                       "is only for the CUDA track; use `flags` on the others");
    }
    section.finish();
}

/// Empty for `timed = []`.
void read_timed_cases(TomlSection& section, const Task& task, std::vector<Case>& timed) {
    if (const toml::node* list = section.find("timed")) {
        timed.clear();
        if (!list->is_array() || !list->as_array()->empty()) {
            read_cases(task, section, "timed", timed);
        }
    }
}

void read_course_cases(TomlSection section, const fs::path& folder, Assignment& assignment) {
    CaseSet& cases = assignment.cases;
    const Task& task = *assignment.task;
    std::erase_if(cases.checked, [&](const Case& test_case) {
        return section.has("checked") || (assignment.trusts_emulator && !test_case.is_small);
    });
    read_cases(task, section, "checked", cases.checked);
    read_timed_cases(section, task, cases.timed);
    read_cases(task, section, "extra", cases.checked);
    if (task.takes_molecules) {
        read_molecule_cases(section, folder, assignment);
    }
    bool adds_cases = true;
    section.read("added", adds_cases);
    section.finish();
    require_usable(task, cases, section);
    // The default assignment has the added cases for the task's own lists already.
    if (!adds_cases) {
        cases.added.clear();
    } else if (section.has("checked") || section.has("timed") ||
               cases.checked.size() != task.on(assignment.track).cases.checked.size()) {
        cases.added = added_cases(task, assignment.track, cases);
    }
}

void require_fit_for_emulator(const TomlSection& checks, const Assignment& assignment) {
    if (assignment.is_timed()) {
        checks.refuse("trust_emulator",
                      "needs `timed = []` under [cases], as the emulator times nothing");
    }
    if (const std::vector<Case> large = large_cases(assignment); !large.empty()) {
        checks.refuse("trust_emulator",
                      fmt::format("needs every case to be small ({}), but these are not: {}",
                                  assignment.task->small, join(mapped(large, &Case::name), ", ")));
    }
}

void read_further_files(TomlSection& root, Words& names) {
    root.read("files", names);
    for (const std::string& name : names) {
        if (trimmed(name).empty() || name.find_first_of("/\\") != std::string::npos) {
            root.refuse("files", R"(has to list names without a folder, such as ["report.pdf"])");
        }
    }
}

/// All but the name and the task's origin.
Assignment with_task(TomlSection root, const fs::path& folder, const SharedTask& task,
                     const SharedSettings& shared) {
    Track track = task->tracks.begin()->first;
    root.read("track", track);
    if (!task->tracks.contains(track)) {
        root.refuse("track", fmt::format("has to be \"{}\": the task {} has no other",
                                         task->track_names("\" or \""), task->name));
    }
    Assignment assignment = default_assignment(track, task);
    read_languages(root, *task, track, assignment.languages);
    root.read("opencl_device", assignment.opencl_device);
    root.read("gradebook_column", assignment.gradebook_column);
    read_further_files(root, assignment.further_files);
    read_build(root.section("build"), assignment);

    TomlSection checks = root.section("checks");
    checks.read("sanitizer", assignment.sanitizer);
    checks.read("trust_emulator", assignment.trusts_emulator);
    checks.finish();
    read_limits(root.section("limits"), assignment.limits);
    read_timing(root.section("timing"), assignment.timing);
    read_course_cases(root.section("cases"), folder, assignment);
    if (assignment.trusts_emulator) {
        require_fit_for_emulator(checks, assignment);
    }

    assignment.quotas = shared.quotas;
    assignment.rubric.calendar = shared.calendar;
    assignment.rubric.late = shared.late;
    // The task's thresholds reach an assignment only through its template, so that they never
    // change under it.
    assignment.rubric.threshold = {};
    read_rubric(root, assignment);
    root.finish();
    return assignment;
}

std::string read_name(TomlSection& root, const std::string& file) {
    const std::string usual =
        file == course_file_name ? default_assignment_name : fs::path(file).stem().string();
    std::string name = usual;
    root.read("name", name);
    if (file != course_file_name && name != usual) {
        root.refuse(
            "name",
            fmt::format("has to be that of its file, \"{}\". Use `title` for another", usual));
    }
    if (const std::string problem = problem_with_name(name); !problem.empty()) {
        root.refuse("name", problem);
    }
    return name;
}

/// In course.toml, these keys are the whole course's.
void read_own_policies(TomlSection& root, SharedSettings& settings) {
    const int slip_days = settings.late.slip_days;
    read_late_policy(root.section("late"), settings.late);
    if (std::exchange(settings.late.slip_days, slip_days) > slip_days) {
        root.section("late").refuse(
            "slip_days",
            fmt::format("cannot be more than the {} that course.toml gives for the whole course",
                        slip_days));
    }
    TomlSection serve = root.section("serve");
    read_quotas(serve, settings.quotas);
    serve.finish();
}

} // namespace

void read_seconds(TomlSection& section, std::string_view key, Seconds& value, Range range) {
    double seconds = value.count();
    section.read(key, seconds, range);
    value = Seconds(seconds);
}

void read_quotas(TomlSection& section, DailyQuotas& quotas) {
    section.read("hand_ins_per_day", quotas.hand_ins, {0, 1'000'000});
    const int inherited_trials = quotas.trials;
    section.read("trials_per_day", quotas.trials, {0, 1'000'000});
    // A profile is a trial too, so a course that has cut down on trials must not get them back that
    // way.
    if (quotas.trials < inherited_trials) {
        quotas.profiles = std::min(quotas.profiles, quotas.trials);
    }
    section.read("profiles_per_day", quotas.profiles, {0, 1'000'000});
}

Assignment read_assignment_keys(TomlSection root, const fs::path& folder, const std::string& file,
                                const SharedSettings& shared) {
    const std::string name = read_name(root, file);
    SharedSettings own = shared;
    std::string title;
    if (file != course_file_name) {
        root.read("title", title);
        read_own_policies(root, own);
    }
    std::string setting = default_task_name;
    root.read("task", setting);
    const CourseTask found =
        built_in_task(setting)
            ? CourseTask{built_in_task(setting)}
            : own_task_of(folder, {name, file == course_file_name}, setting,
                          [&](const SharedTask& task) {
                              return settings_digest(with_task(root, folder, task, own));
                          });
    if (!found.task) {
        root.refuse("task", fmt::format("has to be a task's folder, or one of: {}",
                                        join(built_in_task_names(), ", ")));
    }
    Assignment assignment = with_task(root, folder, found.task, own);
    assignment.name = name;
    assignment.title = title.empty() ? assignment.title : title;
    assignment.file = file;
    assignment.task_setting = setting;
    assignment.task_folder = found.task->is_built_in ? "" : (folder / setting).lexically_normal();
    assignment.why_task_is_stored = found.why_stored;
    return assignment;
}

} // namespace espgrade
