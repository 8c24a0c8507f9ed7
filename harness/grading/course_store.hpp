#pragma once

#include "harness/support/file_lock.hpp"
#include "leaderboard/store/store.hpp"

namespace espgrade {

/// The database in a course's folder. A wait for it is told to `notify`, and ends on Ctrl-C.
Store open_store(const fs::path& folder, const Notify& notify);

/// Every command that writes to a course holds this, from before it reads until it is done. Throws
/// an InputError if the folder is no course.
FileLock lock_course(const fs::path& folder, const Notify& notify);

} // namespace espgrade
