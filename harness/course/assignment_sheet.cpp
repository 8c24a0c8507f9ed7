#include "harness/course/course_file.hpp"

#include "harness/support/text.hpp"
#include "harness/task/python_interface.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/points_view.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

constexpr const char* statement_template = R"md(## The task

{statement}

## What to hand in

{solutions}{further_files}

Grading uses these sizes, with other inputs than `espgrade check` does.

| case | size | seconds for one call | timed |
|---|---|---|---|
{cases}{added_cases}
## Points

{speed}| part | points | rule |
|---|---|---|
{parts}
Your best submission counts, so handing in again never costs points.{caveat}
{deadlines})md";

constexpr const char* cpp_template = R"md({files} defines

```cpp
{set_up}{signature};
```

{buffers}- {pointers}
- The function is called many times in one process, with changing inputs and sizes.
- {compilation}.{code_rules}{macros})md";

constexpr const char* python_template = R"md({start}`kernel.py`, which defines

```python
{set_up}{signature}
```

{arguments}- Write the kernels with Triton, Numba, CuPy or PyCUDA. A buffer on the GPU has `__cuda_array_interface__`, `data_ptr()` and `dtype`.
- The libraries' compiling is not timed. Your own Python and the launches are.{rules})md";

constexpr const char* sheet_template = R"md(# {title}

{statement}
## Check your work

Run `espgrade check {file}` in this folder. It applies these rules, and says what is wrong or slow.
With `--watch`, it does so after each save.{makefile} On Windows or macOS, see `.devcontainer/Dockerfile`.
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
        if (const auto role = static_cast<std::size_t>(buffer.unsized.role);
            !buffer.unsized.is_return_value()) {
            text += fmt::format("- `{}`, of `{}` elements, {}.\n", buffer.unsized.name,
                                join(buffer.shape, "` × `"), rules.at(role));
        }
    }
    for (const std::string& promise : task.promises) {
        text += fmt::format("- Every case has `{}`.\n", promise);
    }
    return text;
}

std::string pointer_rules(const Assignment& assignment) {
    const std::string timed =
        assignment.is_timed() ? " Your kernels, copies and host code are timed." : "";
    if (assignment.track == Track::cpu) {
        return "You may use OpenMP, threads and vector intrinsics.";
    }
    const std::string on_host = assignment.task->buffer_names(BufferMemory::host);
    const std::string host_rule =
        on_host.empty()
            ? ""
            : fmt::format("The host's memory holds {}, so copying is up to you. ", on_host);
    if (assignment.track == Track::cuda) {
        const char* device_rule = on_host.empty() ? "The pointers are device pointers. "
                                  : assignment.task->buffer_names(BufferMemory::device).empty()
                                      ? ""
                                      : "The other pointers are device pointers. ";
        return host_rule + device_rule +
               "You may allocate, copy, use streams and return before your kernels end." + timed;
    }
    std::string text = host_rule +
                       "`program` is `kernel.cl`, built for you and not timed. You may allocate, "
                       "copy, make queues and return before your kernels end." +
                       timed +
                       " Do not release what you are given. A failed OpenCL call whose error you "
                       "never look at is a fault.";
    for (const TaskBuffer& buffer : assignment.task->buffers) {
        const std::string& type = buffer.unsized.type.name;
        if (!buffer.opencl_type.empty() || type == "bool") {
            text += fmt::format("\n- To a kernel, each `{}` of `{}` is a `{}`.", type,
                                buffer.unsized.name, type == "bool" ? "uchar" : buffer.opencl_type);
        }
    }
    return text;
}

std::string compilation_rule(const Assignment& assignment) {
    const std::string flags = join(assignment.flags, " ");
    if (assignment.track == Track::opencl) {
        return fmt::format(
            "It is compiled with `g++ -O2`, and `kernel.cl` by the device's driver{}",
            flags.empty() ? "" : " with `" + flags + '`');
    }
    return fmt::format(
        "It is compiled with `{} {}`{}{}", assignment.track == Track::cuda ? "nvcc" : "g++", flags,
        assignment.standard.empty() || contains(flags, "-std")
            ? ""
            : ", as C" + assignment.standard.substr(1),
        assignment.architecture ? fmt::format(", for sm_{}", *assignment.architecture) : "");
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

std::string code_rules(const Task& task, Language language) {
    const bool is_cpp = language == Language::cpp;
    std::string text;
    if (is_cpp &&
        std::ranges::any_of(
            task.buffers,
            [](const TaskBuffer& buffer) { return buffer.unsized.type.is_structure(); }) &&
        !task.is_built_in) {
        text += fmt::format("\n- `{}` defines the structures for you.", task.header);
    }
    if (task.set_up) {
        text += fmt::format("\n- `{0}` is called first, and again whenever the sizes change. It is "
                            "not timed, so allocate a workspace there, and free the last one. "
                            "`{1}` may be called many times after one call of `{0}`.",
                            task.set_up->name, task.function.name);
    }
    if (is_cpp && task.takes_several_sources) {
        text += "\n- You may hand in several source files, in one folder. All are compiled and "
                "linked, except those that have a `main` and call your function.";
    }
    if (!task.forbidden.empty()) {
        text += fmt::format(
            "\n- You must not use these headers{} libraries, not even through others: `{}`.",
            is_cpp ? " and" : ", modules and", join(task.forbidden, "`, `"));
    }
    return text;
}

std::string cpp_rules(const Assignment& assignment) {
    const Task& task = *assignment.task;
    const TaskTrack& track = task.on(assignment.track);
    return fmt::format(
        cpp_template, fmt::arg("signature", track.function.signature),
        fmt::arg("buffers", buffer_rules(task)), fmt::arg("macros", macro_rules(task)),
        fmt::arg("code_rules", code_rules(task, Language::cpp)),
        fmt::arg("set_up", track.set_up ? track.set_up->signature + ";\n" : ""),
        fmt::arg("files", fmt::format("`{}`, {}", solution_name(assignment.track),
                                      assignment.track == Track::opencl
                                          ? "with your kernels, and `host.cpp`, which"
                                          : "which")),
        fmt::arg("pointers", pointer_rules(assignment)),
        fmt::arg("compilation", compilation_rule(assignment)));
}

/// The rules that both languages share are given only once.
std::string python_rules(const Task& task, bool follows_cpp) {
    std::string arguments = follows_cpp ? "" : buffer_rules(task);
    for (const std::string& rule : python_argument_rules(task)) {
        arguments += fmt::format("- {}\n", rule);
    }
    return fmt::format(
        python_template, fmt::arg("start", follows_cpp ? "Or hand in, under the same rules, " : ""),
        fmt::arg("set_up", task.set_up ? python_signature(task, *task.set_up) + '\n' : ""),
        fmt::arg("signature", python_signature(task, task.function)),
        fmt::arg("arguments", arguments),
        fmt::arg("rules", follows_cpp ? ""
                                      : "\n- The function is called many times in one process, "
                                        "with changing inputs and sizes." +
                                            code_rules(task, Language::python)));
}

std::string solution_rules(const Assignment& assignment) {
    const bool takes_cpp = assignment.form().takes(Language::cpp);
    Words rules = takes_cpp ? Words{cpp_rules(assignment)} : Words();
    if (assignment.form().takes(Language::python)) {
        rules.push_back(python_rules(*assignment.task, takes_cpp));
    }
    return join(rules, "\n\n");
}

std::string case_rows(const Assignment& assignment) {
    std::string rows;
    for (const Case& test_case : all_cases(assignment)) {
        if (test_case.is_added) {
            continue;
        }
        const Seconds limit =
            test_case.is_small ? assignment.limits.small_case : assignment.limits.large_case;
        rows += fmt::format("| {} | {} | {:g} | {} |\n", replace_all(test_case.name, "|", "\\|"),
                            test_case.description, limit.count(),
                            assignment.cases.is_timed(test_case) ? "yes" : "");
    }
    return rows;
}

std::string added_cases_text(const Assignment& assignment) {
    Words names;
    for (const Case& test_case : assignment.cases.added) {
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
        return fmt::format("All points from {:g} {}, none up to two thirds of that speed",
                           *threshold.full_speed, unit);
    }
    return fmt::format(
        "All points from {:g}% of the speed of the course's yardstick, none up to {:g}%",
        100 * threshold.full_share, 100 * threshold.zero_share);
}

std::string cases_rule(const Part& part) {
    const std::string names = replace_all('`' + join(part.cases, "`, `") + '`', "|", "\\|");
    return part.is_partial ? fmt::format("An equal share for each of {} by itself", names)
                           : "Only " + names;
}

std::string speed_rule(const Part& part, const Rubric& rubric) {
    const bool goes_by_machines = !rubric.machines.empty() && !part.threshold;
    std::string text =
        goes_by_machines ? "The lowest of these"
                         : efficiency_rule(part.threshold.value_or(rubric.threshold), rubric.unit);
    for (const NamedMachine& machine :
         goes_by_machines ? rubric.machines : std::vector<NamedMachine>()) {
        text += fmt::format(". On {} ({}): {}", machine.name, machine.device,
                            efficiency_rule(machine.threshold, rubric.unit));
    }
    return fmt::format("{}; linear between.{}", text,
                       part.cases.empty()
                           ? ""
                           : ' ' + cases_rule(part) +
                                 ". Your code is timed only if it is right on every case.");
}

std::string bonus_rule(const Rubric& rubric) {
    if (rubric.bonus_rule == BonusRule::by_rank) {
        return "Those at or above the mean speed get points by rank, in even steps from all the "
               "points down to 1.";
    }
    std::string text = fmt::format(
        "Your speed as a share of the fastest in the class, times a factor from 0 to 1. The factor "
        "follows this rule: {}. While nobody is as fast as the yardstick, the fastest solution "
        "takes the yardstick's place in this rule, and gets all the points.",
        rubric.machines.empty() ? efficiency_rule(rubric.threshold, rubric.unit)
                                : "your share of the points for speed");
    if (rubric.bonus_rule == BonusRule::capped) {
        text += fmt::format(" For nine tenths of these points, no speed counts as more than {}.",
                            rubric.threshold.full_speed || !rubric.machines.empty()
                                ? "the yardstick's, or four thirds of a stated speed that earns "
                                  "all points for speed"
                                : "the yardstick's");
    }
    return text;
}

std::string correctness_rule(const Part& part, const Assignment& assignment) {
    const bool uses_gpu = assignment.track != Track::cpu;
    std::string conditions =
        uses_gpu
            ? in_track_words(assignment.track, ", on the GPU by several blocks of several threads")
            : "";
    conditions += assignment.sanitizer != SanitizerPolicy::fail
                      ? ", with no write outside the outputs"
                  : uses_gpu ? ", with no invalid memory access or data race"
                             : ", with no invalid memory access";
    return fmt::format(
        "Right on {}{}.{}{}", part.cases.empty() ? "every case" : "the case", conditions,
        part.cases.empty() ? "" : ' ' + cases_rule(part) + '.',
        assignment.is_timed()
            ? " Running out of time on a large case keeps these points, but gives no speed."
            : "");
}

std::string part_rule(const Part& part, const Assignment& assignment) {
    const Rubric& rubric = assignment.rubric;
    switch (part.kind) {
    case PartKind::correct:
        return correctness_rule(part, assignment);
    case PartKind::speed:
        return speed_rule(part, rubric);
    case PartKind::contest:
        return fmt::format("{} Speeds within {:g}% tie.", bonus_rule(rubric),
                           100 * rubric.tie_share);
    case PartKind::manual:
        break;
    }
    return "Marked by staff.";
}

/// A row of the sheet's table for each part.
std::string part_rows(const Assignment& assignment) {
    std::string rows;
    for (const Part& part : assignment.rubric.parts) {
        if (part.most_points > 0) {
            rows += fmt::format("| {} | {}{:g} | {} |\n", replace_all(part.name, "|", "\\|"),
                                part.kind == PartKind::contest ? "up to " : "", part.most_points,
                                part_rule(part, assignment));
        }
    }
    return rows;
}

std::string late_rules(const Rubric& rubric) {
    const LatePolicy& late = rubric.late;
    std::string text =
        fmt::format("Each day late, or part of a day, costs {} of each part that espgrade scores.",
                    late.percent_per_day ? fmt::format("{:g}%", *late.percent_per_day)
                                         : fmt::format("{:g} points", late.points_per_day));
    if (late.most_slip_days > 0) {
        text += fmt::format(
            " You have {} for the whole course{}. Each makes one late day free, and is spent for "
            "you if it gains you points.",
            counted(static_cast<std::size_t>(late.slip_days), "slip day"),
            late.most_slip_days < late.slip_days
                ? fmt::format(", of which this assignment takes up to {}", late.most_slip_days)
                : "");
    }
    if (late.last_day) {
        text += fmt::format(" Work that is over {} late earns nothing.", days_text(*late.last_day));
    }
    if (const Part* contest = contest_among(rubric.parts)) {
        text += fmt::format(" The part \"{}\" accepts nothing late.", contest->name);
    }
    return text;
}

std::string deadline_rules(const Rubric& rubric) {
    std::string text;
    for (const Part& part : rubric.parts) {
        if (const std::optional<UnixTime> deadline = part.deadline;
            deadline && part.most_points > 0) {
            text += fmt::format("- {}: {}\n", part.name, rubric.calendar.text(*deadline));
        }
    }
    return text.empty() ? "" : fmt::format("\n## Deadlines\n\n{}\n{}\n", text, late_rules(rubric));
}

std::string speed_definition(const Assignment& assignment) {
    const std::string& device = assignment.timing.grading_device;
    return !assignment.is_timed()
               ? ""
               : fmt::format("{} Your speed is the work of the timed cases over the sum of their "
                             "mean times{}. The yardstick is the course's own tuned solution, "
                             "timed on the same machine.\n\n",
                             assignment.task->work_means, device.empty() ? "" : ", on " + device);
}

std::string server_rules(const ServerSettings& server, const Assignment& assignment) {
    return server.url.empty()
               ? ""
               : fmt::format(
                     "\n## Hand in\n\nAt <{0}>, or with `espgrade submit {1}` once "
                     "`ESPGRADE_TOKEN` holds your login link.\n"
                     "`espgrade check {1} --remote` is a trial on the grading machine, "
                     "which earns nothing.\nWith `--profile`, it also shows why your code is not "
                     "faster.\n"
                     "You have {2}, {3} and {4} a day.\n",
                     server.url, assignment.form().names().front(),
                     counted(static_cast<std::size_t>(assignment.quotas.hand_ins), "hand-in"),
                     counted(static_cast<std::size_t>(assignment.quotas.trials), "trial"),
                     counted(static_cast<std::size_t>(assignment.quotas.profiles), "profile"));
}

} // namespace

std::string assignment_statement(const Assignment& assignment) {
    const Task& task = *assignment.task;
    const Rubric& rubric = assignment.rubric;
    const std::string caveat = bonus_caveat(rubric.parts);
    return fmt::format(
        fmt::runtime(statement_template), fmt::arg("caveat", caveat.empty() ? "" : ' ' + caveat),
        fmt::arg("further_files", assignment.further_files.empty()
                                      ? ""
                                      : fmt::format("\n\nWith your code, also hand in `{}`.",
                                                    join(assignment.further_files, "`, `"))),
        fmt::arg("statement", trimmed(task.file("statement.md"))),
        fmt::arg("solutions", solution_rules(assignment)),
        fmt::arg("speed", speed_definition(assignment)), fmt::arg("cases", case_rows(assignment)),
        fmt::arg("added_cases", added_cases_text(assignment)),
        fmt::arg("parts", part_rows(assignment)), fmt::arg("deadlines", deadline_rules(rubric)));
}

std::string assignment_sheet(const Course& course, const Assignment& assignment) {
    return fmt::format(
        fmt::runtime(sheet_template), fmt::arg("title", course.title_for(assignment)),
        fmt::arg("statement", assignment_statement(assignment)),
        fmt::arg("file", join(assignment.form().names(), "` or `espgrade check ")),
        fmt::arg("makefile",
                 assignment.form().takes(Language::cpp)
                     ? fmt::format(" The `Makefile` builds `{}` for a debugger or a\nprofiler.",
                                   solution_name(assignment.track))
                     : ""),
        fmt::arg("server", server_rules(course.server, assignment)));
}

} // namespace espgrade
