// Starts next year's course from this year's settings.
#pragma once

#include "harness/course/course_file.hpp"

namespace espgrade {

/// By their paths from the new course's folder: the settings with their comments, and the tasks and
/// molecules that they name. The lists of people are emptied, and each date is `days` later. Throws
/// an InputError.
std::map<fs::path, std::string> files_for_next_course(const fs::path& old_folder, int days);

} // namespace espgrade
