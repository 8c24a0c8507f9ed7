#include "leaderboard/store/store.hpp"

#include "leaderboard/records/feedback_json.hpp"
#include "leaderboard/store/store_error.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sqlite3.h>
#include <unistd.h>

namespace espgrade {
namespace {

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
    if (const auto value = enum_named<Enum>(column.getString())) {
        return *value;
    }
    throw SQLite::Exception(fmt::format("unknown {} '{}'", column.getName(), column.getString()),
                            SQLITE_CORRUPT);
}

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

std::int64_t setup_id(Database& database, const Setup& setup) {
    insert_row(database, "INSERT OR IGNORE INTO setups (device, settings) VALUES (?, ?)",
               setup.device, setup.settings);
    Statement row =
        bound_statement(database, "SELECT id FROM setups WHERE device = ? AND settings = ?",
                        setup.device, setup.settings);
    row.executeStep();
    return row.getColumn(0).getInt64();
}

/// Result 0 stands for the yardstick.
void insert_timing(Database& database, SeriesId series, ResultId result, const Timing& timing) {
    const Speed speed = speed_of(timing);
    const auto id = insert_row(database, "INSERT INTO timings VALUES (NULL, ?, nullif(?, 0), ?, ?)",
                               series, result, speed.gevals_per_second, speed.uncertainty);
    int position = 0;
    for (const Sample& sample : timing) {
        insert_row(database, "INSERT INTO samples VALUES (?, ?, ?, ?, ?, ?)", id, position++,
                   sample.case_name, sample.evaluations, sample.process, sample.seconds);
    }
}

SubmissionId insert_submission(Database& database, const Submission& submission) {
    Statement known =
        bound_statement(database, "SELECT id FROM submissions WHERE student = ? AND digest = ?",
                        submission.student, submission.digest);
    if (known.executeStep()) {
        return known.getColumn(0).getInt64();
    }
    const SubmissionId id = insert_row(
        database, "INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?)", submission.student,
        submission.digest, submission.fingerprint, submission.received_at);
    int position = 0;
    for (const SourceFile& file : submission.sources) {
        insert_row(database, "INSERT INTO source_files VALUES (?, ?, ?, ?)", id, position++,
                   file.name, file.text);
    }
    return id;
}

std::map<SubmissionId, std::vector<ResultSummary>> result_summaries(Database& database) {
    std::map<SubmissionId, std::vector<ResultSummary>> summaries;
    Statement row(database, R"sql(
        SELECT submission, results.id, verdict, target, device, settings,
               gevals_per_second, uncertainty, series.id, interleaved, started_at
        FROM results JOIN setups ON setups.id = results.setup
        LEFT JOIN timings ON timings.id = (SELECT max(id) FROM timings WHERE result = results.id)
        LEFT JOIN series ON series.id = timings.series
        ORDER BY results.id)sql");
    while (row.executeStep()) {
        ResultSummary summary{row.getColumn(1).getInt64(),
                              stored_enum<Verdict>(row.getColumn(2)),
                              stored_enum<Target>(row.getColumn(3)),
                              {row.getColumn(4).getString(), row.getColumn(5).getString()},
                              std::nullopt};
        if (!row.isColumnNull(6)) {
            summary.measurement = {{row.getColumn(6).getDouble(), row.getColumn(7).getDouble()},
                                   row.getColumn(8).getInt64(),
                                   row.getColumn(9).getInt() != 0,
                                   row.getColumn(10).getInt64()};
        }
        summaries[row.getColumn(0).getInt64()].push_back(std::move(summary));
    }
    return summaries;
}

} // namespace

Store::Store(const std::filesystem::path& path) : path_(path) {
    // If this fails, SQLite fails too and says why.
    if (const int file = open(path.c_str(), O_CREAT | O_EXCL | O_CLOEXEC, 0600); file >= 0) {
        close(file);
    }
    try {
        // The rollback journal, not WAL: a course stays one file, also on a network disk.
        constexpr int busy_timeout_ms = 60'000;
        database_ = std::make_unique<Database>(std::filesystem::absolute(path).string(),
                                               SQLite::OPEN_READWRITE, busy_timeout_ms);
        database_->exec("PRAGMA foreign_keys = ON");
        migrate(*database_, released_migrations());
    } catch (const SQLite::Exception& error) {
        throw explained(path_, error);
    }
}

Store::~Store() = default;

template <class Work> auto Store::transact(Access access, Work work) {
    const std::scoped_lock lock(mutex_);
    try {
        SQLite::Transaction transaction(*database_, access == Access::write
                                                        ? SQLite::TransactionBehavior::IMMEDIATE
                                                        : SQLite::TransactionBehavior::DEFERRED);
        auto value = work(*database_);
        transaction.commit();
        return value;
    } catch (const SQLite::Exception& error) {
        throw explained(path_, error);
    } catch (const Json::exception& error) {
        throw explained(path_, SQLite::Exception(error.what(), SQLITE_CORRUPT));
    }
}

std::string Store::secret() {
    return transact(Access::read, [](Database& database) {
        return database.execAndGet("SELECT secret FROM course").getString();
    });
}

History Store::history() {
    return transact(Access::read, [](Database& database) {
        History history;
        auto summaries = result_summaries(database);
        Statement row(database,
                      "SELECT id, student, fingerprint, received_at FROM submissions ORDER BY id");
        while (row.executeStep()) {
            const SubmissionId id = row.getColumn(0).getInt64();
            history.submissions.push_back({id, row.getColumn(1).getString(),
                                           row.getColumn(2).getString(),
                                           row.getColumn(3).getInt64(), std::move(summaries[id])});
        }
        Statement yardstick(database, R"sql(
            SELECT device, settings, gevals_per_second FROM timings
            JOIN series ON series.id = timings.series JOIN setups ON setups.id = series.setup
            WHERE result IS NULL)sql");
        while (yardstick.executeStep()) {
            const Setup setup{yardstick.getColumn(0).getString(),
                              yardstick.getColumn(1).getString()};
            history.yardstick_speeds[setup].push_back(yardstick.getColumn(2).getDouble());
        }
        return history;
    });
}

Sources Store::sources(SubmissionId submission) {
    return transact(Access::read, [&](Database& database) {
        Sources sources;
        Statement row = bound_statement(
            database, "SELECT name, text FROM source_files WHERE submission = ? ORDER BY position",
            submission);
        while (row.executeStep()) {
            sources.push_back({row.getColumn(0).getString(), row.getColumn(1).getString()});
        }
        return sources;
    });
}

Result Store::result(ResultId id) {
    return transact(Access::read, [&](Database& database) {
        Statement row = bound_statement(database, R"sql(
            SELECT verdict, message, target, device, settings, driver, compiler, flags, feedback
            FROM results JOIN setups ON setups.id = setup WHERE results.id = ?)sql",
                                        id);
        row.executeStep();
        const auto text = [&](int column) { return row.getColumn(column).getString(); };
        Result result{
            stored_enum<Verdict>(row.getColumn(0)),
            text(1),
            {stored_enum<Target>(row.getColumn(2)), {text(3), text(4)}, text(5), text(6), text(7)},
            feedback_from_json(Json::parse(text(8))),
            {}};
        Statement sample = bound_statement(database, R"sql(
            SELECT case_name, evaluations, process, seconds FROM samples
            WHERE timing = (SELECT max(id) FROM timings WHERE result = ?) ORDER BY position)sql",
                                           id);
        while (sample.executeStep()) {
            result.timing.push_back({sample.getColumn(0).getString(),
                                     sample.getColumn(1).getDouble(), sample.getColumn(2).getInt(),
                                     sample.getColumn(3).getDouble()});
        }
        return result;
    });
}

std::vector<SubmissionId> Store::add_submissions(const std::vector<Submission>& submissions) {
    return transact(Access::write, [&](Database& database) {
        std::vector<SubmissionId> ids;
        ids.reserve(submissions.size());
        for (const Submission& submission : submissions) {
            ids.push_back(insert_submission(database, submission));
        }
        return ids;
    });
}

SeriesId Store::add_series(const Machine& machine, SeriesOrder order, UnixTime now) {
    return transact(Access::write, [&](Database& database) {
        return insert_row(database, "INSERT INTO series VALUES (NULL, ?, ?, ?, ?, ?)",
                          setup_id(database, machine.setup),
                          order == SeriesOrder::interleaved ? 1 : 0, now, machine.driver,
                          machine.compiler);
    });
}

ResultId Store::add_result(SubmissionId submission, const Result& result, SeriesId series,
                           UnixTime now) {
    return transact(Access::write, [&](Database& database) {
        const Machine& machine = result.machine;
        const ResultId id = insert_row(
            database, "INSERT INTO results VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", submission,
            setup_id(database, machine.setup), now, std::string(name_of(result.verdict)),
            std::string(name_of(machine.target)), machine.driver, machine.compiler, machine.flags,
            result.message, json_text(feedback_to_json(result.feedback)));
        if (!result.timing.empty()) {
            insert_timing(database, series, id, result.timing);
        }
        return id;
    });
}

void Store::add_yardstick_timing(SeriesId series, const Timing& timing) {
    add_timings(series, {{0, timing}});
}

void Store::add_timings(SeriesId series, const std::map<ResultId, Timing>& timings) {
    transact(Access::write, [&](Database& database) {
        for (const auto& [result, timing] : timings) {
            insert_timing(database, series, result, timing);
        }
        return timings.size();
    });
}

} // namespace espgrade
