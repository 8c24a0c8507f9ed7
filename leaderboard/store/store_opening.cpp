// Opens the database file, brings it up to date, and waits for others who use it.
#include "leaderboard/store/sql.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <thread>

namespace espgrade {

StoreError explained(const std::filesystem::path& path, const SQLite::Exception& error) {
    const int code = error.getErrorCode();
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR) {
        return {
            StoreError::Cause::file,
            fmt::format("{} is damaged ({}), so restore it from a backup; it was left untouched",
                        path.string(), error.what())};
    }
    return {StoreError::Cause::machine,
            fmt::format("cannot use {}: {}. Every finished result is kept", path.string(),
                        error.what())};
}

Store::Store(const std::filesystem::path& path, StoreHooks hooks)
    : path_(path), hooks_(std::move(hooks)) {
    // If this fails, SQLite fails too and says why.
    if (const int file = open(path.c_str(), O_CREAT | O_EXCL | O_CLOEXEC, 0600); file >= 0) {
        close(file);
    }
    try {
        open_database();
    } catch (const SQLite::Exception& error) {
        hooks_.stop_if_asked();
        throw explained(path_, error);
    }
}

Store::~Store() = default;

void Store::open_database() {
    const std::filesystem::path file = std::filesystem::absolute(path_);
    // The rollback journal, not WAL: a course stays one file, also on a network disk.
    database_ =
        std::make_unique<Database>(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX);
    sqlite3_busy_handler(
        database_->getHandle(),
        [](void* store, int tries) {
            return static_cast<Store*>(store)->wait_for_database(tries) ? 1 : 0;
        },
        this);
    // With less than EXTRA, a power cut just after a commit can bring the journal back and undo it.
    database_->exec("PRAGMA synchronous = EXTRA");
    is_read_only_ =
        access(file.c_str(), W_OK) != 0 || access(file.parent_path().c_str(), W_OK) != 0;
    constexpr std::uintmax_t most_checked_bytes = 16 << 20; // It takes about 30 ms.
    const bool is_old = needs_migration(*database_, released_migrations());
    if (is_old || (hooks_.checks_for_damage && file_size(file) <= most_checked_bytes)) {
        require_undamaged(*database_);
    }
    if (is_read_only_ && (is_old || has_old_data(*database_))) {
        // An archived course can still be looked at, by converting a copy.
        database_ = std::make_unique<Database>(in_memory, SQLite::OPEN_READWRITE);
        database_->backup(file.c_str(), Database::Load);
    }
    if (is_old) {
        migrate(*database_, released_migrations());
    }
    // Only now, as a migration may replace a table that others refer to.
    database_->exec("PRAGMA foreign_keys = ON");
    convert_old_data(nullptr);
}

void Store::check_for_damage() { transact(Access::read, require_undamaged); }

bool Store::wait_for_database(int tries) noexcept {
    using namespace std::chrono_literals;
    const auto now = std::chrono::steady_clock::now();
    wait_start_ = tries == 0 ? now : wait_start_;
    try {
        if (now - wait_start_ > 300ms) {
            hooks_.stop_if_asked();
            if (!std::exchange(has_said_waiting_, true)) {
                hooks_.on_wait();
            }
        }
    } catch (const std::exception&) {
        return false; // No exception may pass through SQLite, so the caller asks again.
    }
    // Most waits are for one short commit.
    std::this_thread::sleep_for(now - wait_start_ < 20ms ? 300us : 5000us);
    return now - wait_start_ < 60s;
}

} // namespace espgrade
