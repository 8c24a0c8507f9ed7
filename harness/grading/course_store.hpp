// A course's database, as the commands use it.
#pragma once

#include "harness/course/assignment.hpp"
#include "harness/course/course.hpp"
#include "harness/support/file_lock.hpp"
#include "leaderboard/store/store.hpp"

namespace espgrade {

/// The database in a course's folder. A wait for it is told to `notify`, and ends on Ctrl-C.
/// Decisions are made in the name of the user who runs the command.
Store open_store(const fs::path& folder, const Notify& notify);

/// For a preview. See Store::make_decisions_tentative.
Store open_tentative_store(const fs::path& folder);

/// The part of the database that is this assignment's. A freeze of the first release is converted.
Store store_of(const Assignment& assignment, const Course& course, const Store& store);

/// Has the database keep an instructor's own task, or says that its copy is in use.
void keep_task(const Assignment& assignment, Store& store, const Notify& notify);

/// Every command that writes to a course holds this, from before it reads until it is done. Throws
/// an InputError if the folder is no course.
FileLock lock_course(const fs::path& folder, const Notify& notify);

/// Whether a command is waiting in lock_course().
bool is_course_awaited(const fs::path& folder);

enum class RegradeMode : std::uint8_t { preview, apply };

/// Stores a regrade's results, has `settle_ranks` work on the database, and gives the outcome. A
/// preview does all of that too, but to a copy.
History store_regrade(const Store& store, RunResults run_results, RegradeMode mode,
                      const Notify& notify, const std::function<void(Store&)>& settle_ranks);

} // namespace espgrade
