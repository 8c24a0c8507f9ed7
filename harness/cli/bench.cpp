#include "harness/cli/bench_lecture.hpp"
#include "harness/cli/course_view.hpp"
#include "harness/cli/student_course.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/timing/call_timer.hpp"
#include "harness/timing/quiet_device.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

/// The yardstick first, and then what it is held against.
Words references_on(const Platform& platform) {
    const Backend& backend = *platform.backend;
    Words names = Words{backend.yardstick} + platform.further_references();
    names.push_back(backend.peak_reference);
    names.push_back(backend.is_gpu && !platform.task->traffic.empty() ? backend.copy_reference
                                                                      : "");
    std::erase_if(names, [&](const std::string& name) { return !platform.has_reference(name); });
    return names;
}

/// A row for each reference, timed on the timed cases as grading would time it.
void time_references(const Platform& platform, const Assignment& assignment, Json& rows) {
    const Backend& backend = *platform.backend;
    const DeviceLock turn(platform, LockMode::exclusive, tell);
    ProblemCache problems(platform, assignment);
    const JudgeContext context{platform, assignment, problems};
    CallTimer timer(context, Inputs::repeated);
    tell("timing on " + platform.machine.setup.device);
    const Timing pace = timer.time_yardstick();
    std::map<std::string, Timing> timings;
    const Words names = references_on(platform);
    for (const std::string& name : names) {
        if (name == backend.yardstick) {
            timings[name] = pace;
        } else if (name == backend.peak_reference || name == backend.copy_reference) {
            timings[name] = timer.time_unchecked(platform.reference(name));
        } else if (TimedRun run = timer.time_submission(platform.reference(name), 0);
                   !run.timing.empty()) {
            timings[name] = std::move(run.timing);
        } else {
            throw MachineError(fmt::format("{} is wrong or too slow on this machine", name));
        }
    }
    for (const std::string& name : names) {
        const double speed = speed_of(timings[name]).value;
        const auto share_of = [&](const std::string& other) {
            return timings.contains(other) ? Json(speed / speed_of(timings[other]).value)
                                           : Json(nullptr);
        };
        Json by_case = Json::object();
        for (const Case& test_case : assignment.cases.timed) {
            Timing own = timings[name];
            std::erase_if(own,
                          [&](const Sample& sample) { return sample.case_name != test_case.name; });
            by_case[test_case.name] = speed_of(own).value;
        }
        rows.push_back({{"name", name},
                        {"device", platform.machine.setup.device},
                        {"speed", speed},
                        {"unit", assignment.task->unit},
                        {"gigabytes_per_second", assignment.task->traffic.empty()
                                                     ? Json(nullptr)
                                                     : Json(bandwidth_at(assignment, speed))},
                        {"share_of_copy", share_of(backend.copy_reference)},
                        {"share_of_peak", share_of(backend.peak_reference)},
                        {"cases", by_case}});
    }
}

std::string references_table(const Task& task, const Json& rows) {
    std::vector<Cells> lines{{"reference", "device", printable(task.unit), "traffic in GB/s",
                              "of copy", "of peak", "by case"}};
    for (const Json& row : rows) {
        const auto figure = [&](const char* key) {
            return row[key].is_null() ? "" : speed_text(row[key].get<double>());
        };
        Words cases;
        for (const auto& [name, speed] : row["cases"].items()) {
            cases.push_back(fmt::format("{} {}", printable(name), speed_text(speed.get<double>())));
        }
        lines.push_back({printable(row["name"].get<std::string>()),
                         printable(row["device"].get<std::string>()), figure("speed"),
                         figure("gigabytes_per_second"), figure("share_of_copy"),
                         figure("share_of_peak"), join(cases, ", ")});
    }
    return text_table(lines, "llrrrrl");
}

BenchReport bench_task(const SharedTask& task, const std::optional<Assignment>& own_assignment,
                       bool as_json) {
    Json rows = Json::array();
    for (const auto& [track, settings] : task->tracks) {
        const Assignment assignment = own_assignment && own_assignment->track == track
                                          ? *own_assignment
                                          : default_assignment(track, task);
        try {
            if (const Platform platform(assignment, {}); !platform.backend->is_timed()) {
                tell(fmt::format("{} is left out, as {}.", platform.opencl ? "OpenCL" : "The GPU",
                                 platform.why_emulated));
            } else {
                time_references(platform, assignment, rows);
            }
        } catch (const NoOpenCl& lack) {
            tell(fmt::format("OpenCL is left out, as {}.", lack.what()));
        }
    }
    if (rows.empty()) {
        throw MachineError(fmt::format("no reference of {} can be timed here", task->name));
    }
    BenchReport report{as_json ? json_text({{"task", task->name}, {"rows", rows}}, 2) + '\n'
                               : references_table(*task, rows),
                       {}};
    for (const Json& row : rows) {
        report.speeds.push_back({row["name"], row["device"], row["speed"]});
    }
    return report;
}

} // namespace

Exit run_bench(const fs::path& folder, const std::string& assignment_name,
               const std::string& task_name, bool as_json) {
    // A wrong folder is refused now, and not after the timing.
    const ViewOptions opened{.course = folder, .assignment = assignment_name};
    const std::optional<Assignment> assignment =
        folder.empty() ? std::nullopt : std::optional(CourseView(opened).one().assignment);
    if (assignment && !assignment->is_timed()) {
        throw InputError(fmt::format("{} has no timed cases", assignment->name));
    }
    const SharedTask task = !task_name.empty() ? task_named(task_name)
                            : assignment       ? assignment->task
                            : fs::exists(course_file_name)
                                ? read_assignment(".", assignment_name).task
                                : built_in_task(default_task_name);
    if (assignment && task->digest != assignment->task->digest) {
        throw InputError(fmt::format("the course's task is not {}", task_name));
    }
    const BenchReport report = task->takes_molecules ? bench_lecture_steps(as_json)
                                                     : bench_task(task, assignment, as_json);
    if (assignment) {
        CourseView(opened, CourseUse::writing).one().store.add_reference_speeds(report.speeds);
    }
    print_result(report.text);
    return Exit::done;
}

} // namespace espgrade
