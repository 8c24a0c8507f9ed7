#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>

namespace SQLite { // NOLINT(readability-identifier-naming): the library's name.
class Database;
} // namespace SQLite

namespace espgrade {

class StoreError : public std::runtime_error {
public:
    enum class Cause : std::uint8_t {
        file,    ///< It is damaged, foreign or too new.
        machine, ///< The disk is full, read-only or failing.
    };

    StoreError(Cause cause, const std::string& message) : runtime_error(message), cause_(cause) {}

    [[nodiscard]] Cause cause() const { return cause_; }

private:
    Cause cause_;
};

/// Step N takes a database from version N to N + 1. A released step is never edited.
using Migrations = std::span<const char* const>;

Migrations released_migrations();

/// SQLite's name for a database without a file.
constexpr const char* in_memory = ":memory:";

/// Reads the whole file, and throws a StoreError if it is damaged.
void require_undamaged(SQLite::Database& database);

/// Throws a StoreError if the database is another program's, or newer.
bool needs_migration(SQLite::Database& database, Migrations migrations);

/// Brings the database to the last version in one transaction, after copying it to
/// `<name>.v<version>.bak`.
void migrate(SQLite::Database& database, Migrations migrations);

} // namespace espgrade
