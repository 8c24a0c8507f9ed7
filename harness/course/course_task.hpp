// Which state of an instructor's own task a course goes by: the folder's, or the database's copy.
#pragma once

#include "harness/course/task_source.hpp"
#include "leaderboard/store/store.hpp"

#include <functional>

namespace espgrade {

struct CourseTask {
    SharedTask task; ///< Null if there is neither a folder nor a copy.
    /// Empty unless the database's copy stands in for the folder. It completes "The folder ...".
    std::string why_stored{};
};

/// Gives the digest of the course's settings if it had that task. It may throw an InputError.
using SettingsWith = std::function<std::string(const SharedTask&)>;

/// A frozen course keeps the task that it was frozen with, whatever becomes of the folder. Any
/// other goes by the folder while that is there. `setting` is its path from `course_folder`. Throws
/// an InputError.
CourseTask own_task_of(const fs::path& course_folder, const AssignmentKey& assignment,
                       const std::string& setting, const SettingsWith& settings_with);

} // namespace espgrade
