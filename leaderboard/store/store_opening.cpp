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

DatabaseFile::DatabaseFile(std::filesystem::path file, StoreHooks own_hooks)
    : path(std::move(file)), hooks(std::move(own_hooks)) {
    // If this fails, SQLite fails too and says why.
    if (const int made = open(path.c_str(), O_CREAT | O_EXCL | O_CLOEXEC, 0600); made >= 0) {
        close(made);
    }
    try {
        open_database();
    } catch (const SQLite::Exception& error) {
        hooks.stop_if_asked();
        throw explained(path, error);
    }
}

Store::Store(const std::filesystem::path& path, StoreHooks hooks)
    : connection_(std::make_shared<DatabaseFile>(path, std::move(hooks))) {
    convert_old_data(nullptr);
}

void DatabaseFile::open_database() {
    const std::filesystem::path file = std::filesystem::absolute(path);
    // The rollback journal, not WAL: a course stays one file, also on a network disk.
    database =
        std::make_unique<Database>(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX);
    sqlite3_busy_handler(
        database->getHandle(),
        [](void* connection, int tries) {
            return static_cast<DatabaseFile*>(connection)->wait_for_database(tries) ? 1 : 0;
        },
        this);
    // With less than EXTRA, a power cut just after a commit can bring the journal back and undo it.
    database->exec("PRAGMA synchronous = EXTRA");
    is_read_only = access(file.c_str(), W_OK) != 0 || access(file.parent_path().c_str(), W_OK) != 0;
    constexpr std::uintmax_t most_checked_bytes = 16 << 20; // It takes about 30 ms.
    const bool is_old = needs_migration(*database, released_migrations());
    if (is_old || (hooks.checks_for_damage && file_size(file) <= most_checked_bytes)) {
        require_undamaged(*database);
    }
    if (is_read_only && (is_old || has_old_data(*database))) {
        // An archived course can still be looked at, by converting a copy.
        database = std::make_unique<Database>(in_memory, SQLite::OPEN_READWRITE);
        database->backup(file.c_str(), Database::Load);
    }
    if (is_old) {
        migrate(*database, released_migrations());
    }
    // Only now, as a migration may replace a table that others refer to.
    database->exec("PRAGMA foreign_keys = ON");
}

void Store::check_for_damage() { transact(Access::read, require_undamaged); }

bool DatabaseFile::wait_for_database(int tries) noexcept {
    using namespace std::chrono_literals;
    const auto now = std::chrono::steady_clock::now();
    wait_start_ = tries == 0 ? now : wait_start_;
    try {
        if (now - wait_start_ > 300ms) {
            hooks.stop_if_asked();
            if (!std::exchange(has_said_waiting_, true)) {
                hooks.on_wait();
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
