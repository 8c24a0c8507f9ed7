#include "harness/course/course_task.hpp"

#include "harness/course/course_file.hpp"
#include "harness/task/task_folder.hpp"
#include "leaderboard/store/store.hpp"

#include <unistd.h>

namespace espgrade {
namespace {

SharedTask task_from(const StoredTask& stored, const fs::path& folder) {
    return with_digest_of_includes(read_task(with_binaries_decoded(stored.files), folder),
                                   stored.digest_has_includes);
}

/// The newest that passes the test, or null. One that no longer reads as a task is passed over.
SharedTask find_stored(Store& store, const fs::path& folder,
                       const std::function<bool(const SharedTask&)>& test) {
    for (const StoredTask& stored : store.all_tasks()) {
        try {
            if (SharedTask task = task_from(stored, folder); test(task)) {
                return task;
            }
        } catch (const InputError&) {
            continue;
        }
    }
    return nullptr;
}

bool is_in_folder(const Task& task, const fs::path& folder) {
    try {
        return read_task_files(folder) == task.files;
    } catch (const InputError&) {
        return false;
    }
}

/// `task` itself, unless the course's results go by the digest that release 1.0 gave the same code.
SharedTask with_stored_digest(const SharedTask& task, Store& store, const fs::path& folder) {
    const SharedTask as_released = with_digest_of_includes(*task, false);
    const auto has_same_code = [&](const SharedTask& stored) {
        return !stored->digest_has_includes &&
               with_digest_of_includes(*stored, true)->digest == task->digest;
    };
    return as_released->digest != task->digest && find_stored(store, folder, has_same_code)
               ? as_released
               : task;
}

} // namespace

CourseTask own_task_of(const fs::path& course_folder, const AssignmentKey& assignment,
                       const std::string& setting, const SettingsWith& settings_with) {
    const fs::path folder = (course_folder / setting).lexically_normal();
    const fs::path database = course_folder / database_file_name;
    std::error_code ignored;
    const bool is_gone = !fs::exists(folder, ignored);
    if (access(database.c_str(), R_OK) != 0) {
        return {is_gone ? nullptr : find_task(setting, course_folder)};
    }
    Store store =
        Store(database, {.stop_if_asked = throw_if_interrupted, .checks_for_damage = false})
            .of_known_assignment(assignment);
    if (const std::string frozen = store.frozen_settings(); !frozen.empty()) {
        if (const SharedTask task = find_stored(store, folder, [&](const SharedTask& stored) {
                return settings_with(stored) == frozen;
            })) {
            return {task, is_gone ? "is gone"
                          : is_in_folder(*task, folder)
                              ? ""
                              : "has changed since the ranking was made final"};
        }
    }
    if (!is_gone) {
        return {with_stored_digest(find_task(setting, course_folder), store, folder)};
    }
    const std::optional<StoredTask> last = store.last_task(setting);
    return {last ? task_from(*last, folder) : nullptr, "is gone"};
}

} // namespace espgrade
