// Reads the files of a task's folder, and carries them in JSON.
#pragma once

#include "harness/task/task.hpp"

namespace espgrade {

/// The files in a task's folder that espgrade uses. Throws an InputError.
TaskFiles read_task_files(const fs::path& folder);

/// The database and bundles hold text. So this turns each file that is not UTF-8 into Base64, and
/// puts it into a folder of that name.
TaskFiles with_binaries_encoded(const TaskFiles& files);
TaskFiles with_binaries_decoded(const TaskFiles& files);

} // namespace espgrade
