// What a student starts from. It holds no secret, and no solution's source.
#pragma once

#include "harness/grading/course_state.hpp"
#include "harness/support/file_lock.hpp"

namespace espgrade {

/// The kit's files, by their paths. `folder` is the course's. It can take seconds, as it may
/// compile the task. Throws an InputError or a MachineError.
std::map<std::string, std::string> starter_kit(const AssignmentState& own, const fs::path& folder,
                                               const Notify& notify);

/// If `folder` is a starter kit, the name of the file that the student is to write.
std::optional<std::string> solution_in_kit(const fs::path& folder);

} // namespace espgrade
