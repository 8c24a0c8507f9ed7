#include "harness/cli/student_course.hpp"

#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/task/python_interface.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

fs::path course_folder_of(const CheckOptions& options) {
    return !options.course.empty()        ? options.course
           : fs::exists(course_file_name) ? "."
                                          : options.file.parent_path();
}

} // namespace

Track track_of_solution(const fs::path& file) {
    for (const Track track : all_tracks) {
        const TrackInfo& info = info_of(track);
        const fs::path kernel = file.parent_path() / info.files.front();
        if (std::error_code ignored; info.has_host_file() && file.filename() == info.files.back() &&
                                     fs::exists(kernel, ignored)) {
            throw InputError(
                fmt::format("name {}, which brings {} along", kernel.string(), info.files.back()));
        }
    }
    if (const std::optional<Track> track = track_of(file)) {
        return *track;
    }
    if (language_of(file) == Language::python) {
        return Track::cuda;
    }
    throw InputError(
        fmt::format("{} has to end in .cu (CUDA), .cpp (CPU) or .cl (OpenCL), or in .py (Python)",
                    file.string()));
}

SharedTask task_named(const std::string& name_or_path) {
    if (std::error_code ignored; built_in_task(name_or_path) &&
                                 fs::exists(fs::path(name_or_path) / task_file_name, ignored)) {
        tell(fmt::format("Using the folder ./{0}, and not the built-in task {0}.", name_or_path));
        return find_task("./" + name_or_path);
    }
    return find_task(name_or_path);
}

namespace {

/// Where no course applies, a file may be in any language.
Assignment assignment_without_course(const fs::path& file, Track track, SharedTask task) {
    if (const std::string obstacle = obstacle_to_python(*task);
        language_of(file) == Language::python && !obstacle.empty()) {
        throw InputError(
            fmt::format("the task {} cannot be solved in Python, as {}", task->name, obstacle));
    }
    Assignment assignment = default_assignment(track, std::move(task));
    assignment.languages = {language_of(file)};
    return assignment;
}

/// Only the file's own language is kept, so that a check of C++ need not look for Python.
Assignment assignment_of_course(const fs::path& file, Assignment assignment) {
    if (const SolutionForm form = assignment.form(); !form.takes(file)) {
        throw InputError(fmt::format("{} is the wrong kind of file: this course takes {}{}",
                                     file.string(), form.names_text(), form.hint_for(file)));
    }
    assignment.languages = {language_of(file)};
    return assignment;
}

} // namespace

Assignment assignment_for(const CheckOptions& options, Track track) {
    const fs::path& file = options.file;
    if (!options.task.empty()) {
        if (!options.course.empty() || !options.assignment.empty()) {
            throw InputError(
                "give --task, or else --course and --assignment: a course has its own task");
        }
        return assignment_without_course(file, track, task_named(options.task));
    }
    if (!options.course.empty() || !options.assignment.empty()) {
        return assignment_of_course(file,
                                    read_assignment(course_folder_of(options), options.assignment));
    }
    for (const fs::path& folder : {fs::path("."), options.file.parent_path()}) {
        if (std::error_code ignored; fs::exists(folder / course_file_name, ignored)) {
            Assignment assignment = read_assignment(folder);
            const bool applies = assignment.track == track;
            // Checking it against another task than the folder's would only confuse.
            Assignment chosen = applies ? assignment_of_course(file, std::move(assignment))
                                        : assignment_without_course(file, track, assignment.task);
            tell(fmt::format(fmt::runtime(applies ? "Applying the rules in {}."
                                                  : "Leaving out {}, which is for another track."),
                             (folder / course_file_name).string()));
            return chosen;
        }
    }
    return assignment_without_course(file, track, built_in_task(default_task_name));
}

Case case_named(const Assignment& assignment, const std::string& name) {
    const std::vector<Case> cases = all_cases(assignment);
    if (const auto found = std::ranges::find(cases, name, &Case::name); found != cases.end()) {
        return *found;
    }
    throw InputError(fmt::format("there is no case '{}'. There are: {}", name,
                                 join(mapped(cases, &Case::name), ", ")));
}

SharedTask task_in_use(const CheckOptions& options) {
    try {
        return options.task.empty()
                   ? read_assignment(course_folder_of(options), options.assignment).task
                   : find_task(options.task);
    } catch (const InputError&) {
        return nullptr;
    }
}

} // namespace espgrade
