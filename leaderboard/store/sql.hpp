// What the files that make up the Store share.
#pragma once

#include "leaderboard/records/record_json.hpp"
#include "leaderboard/store/schema.hpp"
#include "leaderboard/store/store.hpp"
#include <SQLiteCpp/SQLiteCpp.h>
#include <nlohmann/json.hpp>
#include <sqlite3.h>

namespace espgrade {

using SQLite::Database;
using SQLite::Statement;

template <class... Values>
Statement bound_statement(Database& database, const char* sql, const Values&... values) {
    Statement statement(database, sql);
    [[maybe_unused]] int position = 0;
    (statement.bind(++position, values), ...);
    return statement;
}

template <class... Values>
std::int64_t insert_row(Database& database, const char* sql, const Values&... values) {
    bound_statement(database, sql, values...).exec();
    return database.getLastInsertRowid();
}

template <class Enum> Enum stored_enum(const SQLite::Column& column) {
    return required_enum<Enum>(column.getString());
}

/// From a column that says whether a timing is among the card's.
inline ClockKind stored_clock(const SQLite::Column& column) {
    return column.getInt() != 0 ? ClockKind::card : ClockKind::host;
}

/// From a query for names and texts.
inline Sources sources_in(Statement row) {
    Sources sources;
    while (row.executeStep()) {
        sources.push_back({row.getColumn(0).getString(), row.getColumn(1).getString()});
    }
    return sources;
}

/// 0 for an empty table.
inline std::int64_t last_row_of(Database& database, const std::string& table) {
    return database.execAndGet("SELECT ifnull(max(id), 0) FROM " + table).getInt64();
}

/// `bundle` is the name of the one that results came from.
void insert_import(Database& database, const Import& import, const std::string& bundle = "");
/// The numbers of the decisions and imports that have been withdrawn.
std::set<DecisionId> withdrawn_ids(Database& database);

/// `code` is SubmissionHistory::code, if it is known.
SubmissionId store_submission(Database& database, const Submission& submission,
                              const std::optional<std::string>& code);
Revision revision_of(Database& database);

StoreError explained(const std::filesystem::path& path, const SQLite::Exception& error);

template <class Work> auto Store::transact(Access access, Work work) {
    const std::scoped_lock lock(mutex_);
    try {
        SQLite::Transaction transaction(*database_, access != Access::read
                                                        ? SQLite::TransactionBehavior::IMMEDIATE
                                                        : SQLite::TransactionBehavior::DEFERRED);
        auto value = work(*database_);
        if (access == Access::write) {
            hooks_.stop_if_asked();
        }
        transaction.commit();
        return value;
    } catch (const SQLite::Exception& error) {
        hooks_.stop_if_asked();
        throw explained(path_, error);
    } catch (const Json::exception& error) {
        throw explained(path_, SQLite::Exception(error.what(), SQLITE_CORRUPT));
    } catch (const std::out_of_range& error) {
        throw explained(path_, SQLite::Exception(error.what(), SQLITE_CORRUPT));
    }
}

/// Adds the results with their latest timings, and the yardstick's speeds, to a history that has
/// its submissions and imports. What came with a withdrawn import is left out.
void read_results(Database& database, History& history);

} // namespace espgrade
