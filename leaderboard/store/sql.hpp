// What the files that make up the Store share.
#pragma once

#include "leaderboard/records/record_json.hpp"
#include "leaderboard/store/store.hpp"
#include <SQLiteCpp/SQLiteCpp.h>
#include <nlohmann/json.hpp>
#include <sqlite3.h>

namespace espgrade {

using SQLite::Database;
using SQLite::Statement;

/// The open database file.
struct DatabaseFile {
    DatabaseFile(std::filesystem::path file, StoreHooks own_hooks);

    std::filesystem::path path;
    StoreHooks hooks;
    bool is_read_only = false;
    std::unique_ptr<Database> database;
    std::mutex mutex;

private:
    void open_database();
    /// Sleeps a little, and says whether to try again.
    bool wait_for_database(int tries) noexcept;

    std::chrono::steady_clock::time_point wait_start_;
    bool has_said_waiting_ = false;
};

/// An enum is stored by its name, and an empty optional as NULL.
template <class Value> void bind_value(Statement& statement, int position, const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
        statement.bind(position, std::string(name_of(value)));
    } else if constexpr (requires { value.has_value(); }) {
        value ? bind_value(statement, position, *value) : statement.bind(position);
    } else {
        statement.bind(position, value);
    }
}

template <class... Values>
Statement bound_statement(Database& database, const char* sql, const Values&... values) {
    Statement statement(database, sql);
    [[maybe_unused]] int position = 0;
    (bind_value(statement, ++position, values), ...);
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

/// The reverse of bind_value. Unless the type is an optional, NULL gives 0 or an empty text.
template <class Value> Value value_in(const SQLite::Column& column) {
    if constexpr (std::is_enum_v<Value>) {
        return stored_enum<Value>(column);
    } else if constexpr (std::is_integral_v<Value>) {
        return static_cast<Value>(column.getInt64());
    } else if constexpr (std::is_floating_point_v<Value>) {
        return column.getDouble();
    } else if constexpr (std::is_same_v<Value, std::string>) {
        return column.getString();
    } else {
        return column.isNull() ? Value() : value_in<typename Value::value_type>(column);
    }
}

template <class Use, class Return, class... Columns>
void call_for_rows(Statement& query, Use& use, const std::function<Return(Columns...)>* /*shape*/) {
    while (query.executeStep()) {
        [&]<int... index>(std::integer_sequence<int, index...>) {
            use(value_in<std::remove_cvref_t<Columns>>(query.getColumn(index))...);
        }(std::make_integer_sequence<int, sizeof...(Columns)>());
    }
}

/// Calls `use` for each row of the query. Its parameters are the columns, and their types say how
/// to read them.
template <class Use> void for_each_row(Statement query, Use use) {
    call_for_rows(query, use, static_cast<decltype(std::function(use))*>(nullptr));
}

/// Builds a record from each row's columns.
template <class Record, class... Columns> std::vector<Record> records_in(Statement query) {
    std::vector<Record> records;
    for_each_row(std::move(query),
                 [&](Columns... columns) { records.push_back(Record{std::move(columns)...}); });
    return records;
}

/// The first column of the first row. Without a row, it is read as NULL would be.
template <class Value> Value first_value(Statement query) {
    return query.executeStep() ? value_in<Value>(query.getColumn(0)) : Value();
}

/// From a query for names and texts.
inline Sources sources_in(Statement query) {
    return records_in<SourceFile, std::string, std::string>(std::move(query));
}

/// 0 for an empty table.
inline std::int64_t last_row_of(Database& database, const std::string& table) {
    return database.execAndGet("SELECT ifnull(max(id), 0) FROM " + table).getInt64();
}

/// `bundle` is the name of the one that results came from.
DecisionId insert_import(Database& database, const Import& import, const std::string& bundle = "");
/// Adds the setup if it is new.
std::int64_t setup_id(Database& database, const Setup& setup);
/// `code` is SubmissionHistory::code. A new submission gets the number `new_id`, or if that is 0,
/// the next one.
SubmissionId store_submission(Database& database, AssignmentId assignment,
                              const Submission& submission, const std::string& code,
                              SubmissionId new_id = 0);
void insert_case_timings(Database& database, std::int64_t timing, const Timing& samples);
Timing samples_of(Database& database, std::int64_t timing);
void insert_frozen_field(Database& database, DecisionId freeze, const FrozenField& field);
/// See History::marks.
std::vector<Mark> marks_of(Database& database, AssignmentId assignment, const Roster& roster);
/// Notes a trial's verdict and speed on its receipt.
void summarise_trial(Database& database, std::int64_t receipt, const Result& result);
Revision revision_of(Database& database);

/// Whether conversion.cpp has work left.
bool has_old_data(Database& database);

StoreError explained(const std::filesystem::path& path, const SQLite::Exception& error);

template <class Work> auto Store::transact(Access access, Work work) {
    const std::scoped_lock lock(connection_->mutex);
    try {
        std::optional<SQLite::Transaction> transaction;
        if (access != Access::read_in_steps) {
            transaction.emplace(*connection_->database,
                                access == Access::read ? SQLite::TransactionBehavior::DEFERRED
                                                       : SQLite::TransactionBehavior::IMMEDIATE);
        }
        const auto commit = [&] {
            if (access == Access::write) {
                connection_->hooks.stop_if_asked();
            }
            if (transaction) {
                transaction->commit();
            }
        };
        if constexpr (std::is_void_v<decltype(work(*connection_->database))>) {
            work(*connection_->database);
            commit();
        } else {
            auto value = work(*connection_->database);
            commit();
            return value;
        }
    } catch (const SQLite::Exception& error) {
        connection_->hooks.stop_if_asked();
        throw explained(connection_->path, error);
    } catch (const Json::exception& error) {
        throw explained(connection_->path, SQLite::Exception(error.what(), SQLITE_CORRUPT));
    } catch (const std::out_of_range& error) {
        throw explained(connection_->path, SQLite::Exception(error.what(), SQLITE_CORRUPT));
    }
}

} // namespace espgrade
