// Where a task comes from: the program itself, or an instructor's folder.
#pragma once

#include "harness/task/task.hpp"

namespace espgrade {

/// The task of a course or a command that names none. It was the first release's only task.
extern const char* const default_task_name;

/// The default comes first.
Words built_in_task_names();
/// Null if there is none of that name.
SharedTask built_in_task(std::string_view name);

/// A built-in task's name comes first, so write "./NAME" for a folder of the same name. A path is
/// taken from `base`. Throws an InputError.
SharedTask find_task(const std::string& name_or_path, const fs::path& base = "");

/// What students get of an instructor's task, beside its compiled code. No solution is among it.
TaskFiles public_task_files(const Task& task);

} // namespace espgrade
