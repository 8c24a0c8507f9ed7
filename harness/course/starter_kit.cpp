#include "harness/course/course_file.hpp"

#include "harness/support/text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

constexpr const char* sheet_template = R"md(# {title}

## The task

{statement}

## What to hand in

{files} defines

```cpp
{signature};
```

{buffers}- {pointers}
- The function is called many times in one process, with changing inputs and sizes.
- {compilation}.{macros}

Grading uses these sizes, with other inputs than `espgrade check` does.

| case | size | seconds for one call | timed |
|---|---|---|---|
{cases}{added_cases}
## Points

{work_means}
Your speed is the work of the timed cases over the sum of their mean times{device}.

| part | points | rule |
|---|---|---|
{parts}
Your best submission counts, so handing in again never costs points. The bonus can improve a
grade, but does not count towards passing.
{deadlines}
## Check your work

Run `espgrade check {file}` in this folder. It applies these rules, and says what is wrong or slow.
With `--watch`, it does so after each save. The `Makefile` builds your file for a debugger or a
profiler. On Windows or macOS, see `.devcontainer/Dockerfile`.
{server})md";

std::string buffer_rules(const Task& task) {
    // In the order of BufferRole.
    constexpr std::array rules{
        "must stay unchanged",
        "may be overwritten",
        "holds rubbish on entry",
        "is zero on entry",
        "is updated in place",
        "is updated in place. Or free it, and store the address of a buffer from `cudaMalloc` "
        "through its pointer; copying that one back is then timed too"};
    std::string text;
    for (const TaskBuffer& buffer : task.buffers) {
        if (const auto role = static_cast<std::size_t>(buffer.unsized.role); role < rules.size()) {
            text += fmt::format("- `{}`, of `{}` elements, {}.\n", buffer.unsized.name,
                                join(buffer.shape, "` × `"), rules.at(role));
        }
    }
    for (const std::string& promise : task.promises) {
        text += fmt::format("- Every case has `{}`.\n", promise);
    }
    return text;
}

std::string pointer_rules(const Course& course) {
    if (course.assignment.track == Track::cpu) {
        return "You may use OpenMP, threads and vector intrinsics.";
    }
    if (course.assignment.track == Track::cuda) {
        return "The pointers are device pointers. You may allocate, copy, use streams and "
               "return before your kernels end. Your kernels, copies and host code are timed.";
    }
    std::string text = "`program` is `kernel.cl`, built for you and not timed. You may allocate, "
                       "copy, make queues and return before your kernels end. Your kernels, copies "
                       "and host code are timed. "
                       "Do not release what you are given. A failed OpenCL call whose error you "
                       "never look at is a fault.";
    for (const TaskBuffer& buffer : course.assignment.task->buffers) {
        const std::string& type = buffer.unsized.type.name;
        if (!buffer.opencl_type.empty() || type == "bool") {
            text += fmt::format("\n- To a kernel, each `{}` of `{}` is a `{}`.", type,
                                buffer.unsized.name, type == "bool" ? "uchar" : buffer.opencl_type);
        }
    }
    return text;
}

std::string compilation_rule(const Course& course) {
    const std::string flags = join(course.assignment.flags, " ");
    if (course.assignment.track == Track::opencl) {
        return fmt::format(
            "It is compiled with `g++ -O2`, and `kernel.cl` by the device's driver{}",
            flags.empty() ? "" : " with `" + flags + '`');
    }
    return fmt::format("It is compiled with `{} {}`{}{}",
                       course.assignment.track == Track::cuda ? "nvcc" : "g++", flags,
                       course.assignment.standard.empty() || contains(flags, "-std")
                           ? ""
                           : ", as C" + course.assignment.standard.substr(1),
                       course.assignment.architecture
                           ? fmt::format(", for sm_{}", *course.assignment.architecture)
                           : "");
}

std::string macro_rules(const Task& task) {
    std::string text;
    for (const TaskParameter& parameter : task.parameters) {
        if (!parameter.macro.empty()) {
            text +=
                fmt::format("\n- The macro `{}` is the case's `{}`. If you use it, your file is "
                            "compiled anew for each value.",
                            parameter.macro, parameter.key);
        }
    }
    return text;
}

std::string case_rows(const Course& course) {
    std::string rows;
    for (const Case& test_case : all_cases(course.assignment)) {
        if (test_case.is_added) {
            continue;
        }
        const Seconds limit = test_case.is_small ? course.assignment.limits.small_case
                                                 : course.assignment.limits.large_case;
        rows += fmt::format("| {} | {} | {:g} | {} |\n", replace_all(test_case.name, "|", "\\|"),
                            test_case.description, limit.count(),
                            course.assignment.cases.is_timed(test_case) ? "yes" : "");
    }
    return rows;
}

std::string added_cases_text(const Course& course) {
    Words names;
    for (const Case& test_case : course.assignment.cases.added) {
        names.push_back('`' + test_case.name + '`');
    }
    return names.empty()
               ? ""
               : fmt::format(
                     "\nYour code has to be right for every size that the rules above allow. "
                     "These small cases try further ones: {}.\n",
                     join(names, ", "));
}

std::string efficiency_rule(const Threshold& threshold, std::string_view unit) {
    if (threshold.full_speed) {
        return fmt::format("All from {:g} {}, none up to two thirds of that", *threshold.full_speed,
                           unit);
    }
    return fmt::format("All from {:g}% of the speed of the course's yardstick, none up to {:g}%",
                       100 * threshold.full_share, 100 * threshold.zero_share);
}

std::string efficiency_rules(const Rubric& rubric) {
    std::string text = rubric.machines.empty() ? efficiency_rule(rubric.threshold, rubric.unit)
                                               : "The lowest of these";
    for (const NamedMachine& machine : rubric.machines) {
        text += fmt::format(". On {} ({}): {}", machine.name, machine.device,
                            efficiency_rule(machine.threshold, rubric.unit));
    }
    return text;
}

std::string bonus_rule(const Rubric& rubric) {
    if (rubric.bonus_rule == BonusRule::by_rank) {
        return "Evenly by rank down to 1, for those at or above the mean speed.";
    }
    std::string text =
        "Your share of the fastest speed in the class, times your share of the efficiency points. "
        "While nobody is as fast as the yardstick, the fastest takes its place here, and gets the "
        "whole bonus.";
    if (rubric.bonus_rule == BonusRule::capped) {
        text += fmt::format(" For nine tenths of it, no speed counts as more than {}.",
                            rubric.threshold.full_speed || !rubric.machines.empty()
                                ? "the yardstick's, or four thirds of a stated speed that earns "
                                  "all efficiency points"
                                : "the yardstick's");
    }
    return text;
}

std::string correctness_rule(const Course& course) {
    const bool uses_gpu = course.assignment.track != Track::cpu;
    std::string conditions =
        uses_gpu ? in_track_words(course.assignment.track,
                                  ", on the GPU by several blocks of several threads")
                 : "";
    conditions += course.assignment.sanitizer != SanitizerPolicy::fail
                      ? ", with no write outside the outputs"
                  : uses_gpu ? ", with no invalid memory access or data race"
                             : ", with no invalid memory access";
    return fmt::format("Right on every case{}. Running out of time on a large case keeps these "
                       "points, but gives no speed.",
                       conditions);
}

/// A row of the sheet's table for each part.
std::string part_rows(const Course& course) {
    const Rubric& rubric = course.assignment.rubric;
    std::string rows;
    for (const Part& part : rubric.parts) {
        const std::string rule = part.kind == PartKind::correct ? correctness_rule(course)
                                 : part.kind == PartKind::speed
                                     ? fmt::format("{}; linear between.", efficiency_rules(rubric))
                                     : fmt::format("{} Speeds within {:g}% tie.",
                                                   bonus_rule(rubric), 100 * rubric.tie_share);
        rows += fmt::format("| {} | {}{:g} | {} |\n", part.name,
                            part.kind == PartKind::contest ? "up to " : "", part.most_points, rule);
    }
    return rows;
}

std::string deadline_rules(const Rubric& rubric) {
    std::string text;
    for (const Part& part : rubric.parts) {
        if (const std::optional<UnixTime> deadline = part.deadline) {
            text += fmt::format("- {}: {}\n", part.name, rubric.calendar.text(*deadline));
        }
    }
    return text.empty()
               ? ""
               : fmt::format(
                     "\n## Deadlines\n\n{}\nWorking and efficient lose {:g} points for each "
                     "started day late. The bonus accepts nothing late.\n",
                     text, rubric.late_points_per_day);
}

std::string server_rules(const Course& course) {
    const ServerSettings& server = course.server;
    return server.url.empty()
               ? ""
               : fmt::format("\n## Hand in\n\nAt <{0}>, or with `espgrade submit {1}` once "
                             "`ESPGRADE_TOKEN` holds your login link.\n"
                             "`espgrade check {1} --remote` is a trial on the grading machine, "
                             "which earns nothing.\nYou have {2} and {3} a day.\n",
                             server.url, solution_name(course.assignment.track),
                             counted(static_cast<std::size_t>(server.hand_ins_per_day), "hand-in"),
                             counted(static_cast<std::size_t>(server.trials_per_day), "trial"));
}

} // namespace

std::string assignment_sheet(const Course& course) {
    const Task& task = *course.assignment.task;
    const Rubric& rubric = course.assignment.rubric;
    const std::string& device = course.assignment.timing.grading_device;
    return fmt::format(
        fmt::runtime(sheet_template), fmt::arg("title", course.title),
        fmt::arg("statement", trimmed(task.file("statement.md"))),
        fmt::arg("signature", task.on(course.assignment.track).function.signature),
        fmt::arg("buffers", buffer_rules(task)), fmt::arg("macros", macro_rules(task)),
        fmt::arg("work_means", task.work_means),
        fmt::arg("file", solution_name(course.assignment.track)),
        fmt::arg("files", fmt::format("`{}`, {}", solution_name(course.assignment.track),
                                      course.assignment.track == Track::opencl
                                          ? "with your kernels, and `host.cpp`, which"
                                          : "which")),
        fmt::arg("pointers", pointer_rules(course)),
        fmt::arg("compilation", compilation_rule(course)), fmt::arg("cases", case_rows(course)),
        fmt::arg("added_cases", added_cases_text(course)),
        fmt::arg("device", device.empty() ? "" : ", on " + device),
        fmt::arg("parts", part_rows(course)), fmt::arg("server", server_rules(course)),
        fmt::arg("deadlines", deadline_rules(rubric)));
}

} // namespace espgrade
