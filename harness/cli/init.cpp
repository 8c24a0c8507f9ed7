#include "harness/cli/commands.hpp"
#include "harness/cli/student_course.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/grading/course_store.hpp"
#include "harness/support/errors.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// A relative path lets the course and the task move together. It must not read as a name.
std::string task_setting_for(const InitOptions& options) {
    fs::path folder = fs::canonical(options.task);
    folder = fs::is_directory(folder) ? folder : folder.parent_path();
    const std::string path = fs::path(options.task).is_absolute()
                                 ? folder
                                 : folder.lexically_relative(fs::canonical(options.folder));
    return contains(path, "/") || path.starts_with('.') ? path : "./" + path;
}

} // namespace

Exit run_init(const InitOptions& options) {
    const fs::path settings = options.folder / course_file_name;
    if (std::error_code ignored; fs::exists(fs::symlink_status(settings, ignored))) {
        throw InputError(
            fmt::format("{} exists already, and was left as it is", settings.string()));
    }
    const SharedTask task =
        options.task.empty() ? built_in_task(default_task_name) : task_named(options.task);
    Course course = default_course(options.track.value_or(task->tracks.begin()->first), task);
    make_folder(options.folder);
    course.assignment.task_setting = task->is_built_in ? task->name : task_setting_for(options);
    Store store = open_store(options.folder, tell);
    keep_task(course.assignment, store, tell);
    write_file(settings, course_template(course));
    tell(fmt::format("Wrote {}. Next, in that folder: espgrade grade HAND_INS", settings.string()));
    return Exit::done;
}

} // namespace espgrade
