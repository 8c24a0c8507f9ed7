#include "harness/support/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <thread>
#include <tuple>

namespace espgrade {
namespace {

/// Only those who may write to the lock's folder may open it, as anyone who can open a lock can
/// hold it. That is everyone for a device's lock, and the owner for a course's.
Descriptor open_lock_file(const fs::path& path) {
    constexpr int flags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    struct stat folder{};
    stat((path.parent_path() / ".").c_str(), &folder);
    const mode_t writers = S_IWUSR | (folder.st_mode & (S_IWGRP | S_IWOTH));
    const mode_t mode = writers | writers << 1; // Each read bit lies left of its write bit.
    // In a sticky folder, O_CREAT is refused on another user's file even if nothing is created.
    if (Descriptor made(open(path.c_str(), flags | O_RDWR | O_CREAT | O_EXCL, mode)); made) {
        // A command that root runs must not shut the course's own account out.
        std::ignore = fchown(made.get(), geteuid() == 0 ? folder.st_uid : geteuid(), folder.st_gid);
        fchmod(made.get(), mode);
        return made;
    }
    // Over NFS, an exclusive lock needs a file that is open for writing.
    Descriptor writable(open(path.c_str(), flags | O_RDWR));
    if (struct stat file{}; writable && fstat(writable.get(), &file) == 0 &&
                            (file.st_mode & ACCESSPERMS & ~mode) != 0) {
        fchmod(writable.get(), file.st_mode & mode);
    }
    return writable ? std::move(writable) : Descriptor(open(path.c_str(), flags | O_RDONLY));
}

} // namespace

FileLock::FileLock(const fs::path& path) : file_(open_lock_file(path)) {
    if (!file_) {
        throw_system_failure("open " + path.string());
    }
}

bool FileLock::try_to_take(const fs::path& path, LockMode mode) {
    const bool is_taken =
        flock(file_.get(), (mode == LockMode::shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0;
    if (!is_taken && errno != EWOULDBLOCK) {
        throw_system_failure("lock " + path.string());
    }
    return is_taken;
}

std::optional<FileLock> FileLock::if_free(const fs::path& path) {
    FileLock lock(path);
    return lock.try_to_take(path, LockMode::exclusive) ? std::optional(std::move(lock))
                                                       : std::nullopt;
}

FileLock::FileLock(const fs::path& path, LockMode mode, Seconds quiet_time,
                   const std::function<void()>& on_wait)
    : FileLock(path) {
    Clock::time_point time_to_say = after(quiet_time);
    while (!try_to_take(path, mode)) {
        throw_if_interrupted();
        if (Clock::now() >= time_to_say) {
            time_to_say = Clock::time_point::max();
            on_wait();
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

} // namespace espgrade
