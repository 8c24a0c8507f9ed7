#include "harness/grading/course_store.hpp"
#include "harness/course/course_file.hpp"
#include "harness/intake/code_digests.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/folders.hpp"
#include "harness/task/task_folder.hpp"

#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

namespace espgrade {

/// A command holds this lock while it waits for the course's.
constexpr const char* wish_file_name = ".espgrade-waiting.lock";

namespace {

/// Staff often share the course's account through sudo, which names the person behind it.
std::string login_name() {
    if (const std::string caller = environment_variable("SUDO_USER"); !caller.empty()) {
        return caller;
    }
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 4096> texts{};
    getpwuid_r(geteuid(), &entry, texts.data(), texts.size(), &found);
    return found != nullptr ? found->pw_name : fmt::format("user {}", geteuid());
}

} // namespace

Store open_store(const fs::path& folder, const Notify& notify) {
    const fs::path path = folder / database_file_name;
    const auto on_wait = [=] {
        notify("waiting for another program to finish with " + path.lexically_normal().string());
    };
    return Store(path, {code_digest, on_wait, throw_if_interrupted}).acting_as(login_name());
}

Store open_tentative_store(const fs::path& folder) {
    Store store(folder / database_file_name, {.checks_for_damage = false});
    store.make_decisions_tentative();
    return store;
}

Store store_of(const Assignment& assignment, const Course& course, const Store& store) {
    const Rubric& rubric = assignment.rubric;
    Words others = mapped(course.assignments, &Assignment::name);
    std::erase(others, assignment.name);
    const AssignmentKey key{assignment.name, assignment.is_in_course_file(), others,
                            rubric.goes_by_case(PartKind::correct) ||
                                rubric.goes_by_case(PartKind::speed),
                            assignment.trusts_emulator};
    if (const std::string rival = store.rival_for_work(key); !rival.empty()) {
        throw InputError(
            fmt::format("it is unclear whether the work that is stored for {0} is that of {1} in "
                        "course.toml, or "
                        "of assignments/{0}.toml. If you have renamed it to {1}, run `espgrade "
                        "leaderboard` once without "
                        "that file. If {1} is new, give it a file of its own under assignments/",
                        rival, assignment.name));
    }
    Store own = store.of_assignment(key);

    own.convert_old_freeze(rubric);
    return own;
}

void keep_task(const Assignment& assignment, Store& store, const Notify& notify) {
    if (!assignment.why_task_is_stored.empty()) {
        notify(fmt::format("{} {}, so the database's copy of the task is used.",
                           assignment.task_folder.string(), assignment.why_task_is_stored));
    } else if (!assignment.task->is_built_in) {
        store.keep_task({assignment.task_setting, with_binaries_encoded(assignment.task->files),
                         assignment.task->digest_has_includes});
    }
}

bool is_course_awaited(const fs::path& folder) {
    return !FileLock::if_free(folder / wish_file_name);
}

FileLock lock_course(const fs::path& folder, const Notify& notify) {
    if (std::error_code ignored; !fs::exists(folder / course_file_name, ignored)) {
        read_course(
            folder); // It says what is missing, before a lock file is left in a stray folder.
    }
    const FileLock wish(folder / wish_file_name, LockMode::shared, Seconds(0.3), [] {});
    return {folder / lock_file_name, LockMode::exclusive, Seconds(0.3),
            [&] { notify("waiting for another espgrade on this course"); }};
}

History store_regrade(const Store& store, RunResults run_results, RegradeMode mode,
                      const Notify& notify, const std::function<void(Store&)>& settle_ranks) {
    const ScratchFolder scratch;
    Store used = store;
    if (mode == RegradeMode::preview) {
        used.copy_to(scratch.path() / database_file_name);
        used = open_store(scratch.path(), notify).of_same_assignment(store);
    }
    run_results.is_regrade = true;
    used.add_run_results(run_results, unix_now());
    settle_ranks(used);
    return used.history();
}

} // namespace espgrade
