// Submissions and their results.
#include "leaderboard/store/sql.hpp"

namespace espgrade {
namespace {

/// Result 0 stands for the yardstick.
void insert_timing(Database& database, SeriesId series, ResultId result, const Timing& timing) {
    const Speed speed = speed_of(timing);
    const auto id =
        insert_row(database, "INSERT INTO timings VALUES (NULL, ?, nullif(?, 0), ?, ?, ?)", series,
                   result, speed.value, speed.uncertainty, clock_of(timing));
    int position = 0;
    for (const Sample& sample : timing) {
        insert_row(database, "INSERT INTO samples VALUES (?, ?, ?, ?, ?, ?, ?, ?)", id, position++,
                   sample.case_name, sample.evaluations, sample.process, sample.seconds,
                   sample.calls, sample.switch_seconds);
    }
    insert_case_timings(database, id, timing);
}

SubmissionId insert_submission(Database& database, AssignmentId assignment,
                               const Submission& submission, const std::string& code,
                               SubmissionId new_id) {
    if (const auto known = first_value<SubmissionId>(bound_statement(
            database,
            "SELECT id FROM submissions WHERE student = ? AND digest = ? AND id > ? AND "
            "+assignment = ?",
            submission.student, submission.digest, submission.differs_up_to, assignment))) {
        return known;
    }
    const SubmissionId id = insert_row(
        database, "INSERT INTO submissions VALUES (nullif(?, 0), ?, ?, ?, ?, '', ?, ?, ?)", new_id,
        submission.student, submission.digest, submission.fingerprint, submission.received_at,
        submission.known_as, code, assignment);
    int position = 0;
    for (const SourceFile& file : submission.sources) {
        insert_row(database, "INSERT INTO source_files VALUES (?, ?, ?, ?)", id, position++,
                   file.name, file.text);
    }
    return id;
}

ResultId insert_result(Database& database, SubmissionId submission, const Result& result,
                       SeriesId series, bool is_regrade, UnixTime now) {
    const Machine& machine = result.machine;
    const ResultId id = insert_row(
        database, "INSERT INTO results VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
        submission, setup_id(database, machine.setup), now, json_text(result.waivers),
        result.verdict, machine.target, machine.driver, machine.compiler, machine.flags,
        result.message, json_text(feedback_to_json(result.feedback)), is_regrade,
        result.is_unranked);
    int position = 0;
    for (const CaseResult& one : result.cases) {
        insert_row(database, "INSERT INTO case_results VALUES (?, ?, ?, ?, ?)", id, position++,
                   one.name, one.verdict, one.seconds);
    }
    if (!result.timing.empty()) {
        insert_timing(database, series, id, result.timing);
    }
    return id;
}

void set_public_result(Database& database, ResultId id, const Result& in_public) {
    insert_row(database, "UPDATE results SET public_run = ? WHERE id = ?",
               json_text(result_to_json(in_public)), id);
}

/// No points depend on feedback, so one that cannot be read must not keep the pages from showing.
Feedback stored_feedback(const std::string& text) {
    try {
        return feedback_from_json(Json::parse(text));
    } catch (const Json::exception&) {
        return {{{NoteKind::advice, "damaged", "The stored details of this result are damaged."}}};
    }
}

SeriesId insert_series(Database& database, AssignmentId assignment, const Machine& machine,
                       SeriesOrder order, UnixTime now) {
    return insert_row(database, "INSERT INTO series VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                      setup_id(database, machine.setup), order == SeriesOrder::interleaved, now,
                      machine.driver, machine.compiler, assignment);
}

/// False if the bundle's results are in the course already.
bool claim_bundle(Database& database, const std::string& name) {
    return bound_statement(database, "INSERT OR IGNORE INTO imported_bundles VALUES (?)", name)
                   .exec() > 0 ||
           first_value<bool>(bound_statement(
               database, "SELECT max(id) IN withdrawn FROM imports WHERE bundle = ?", name));
}

/// 0 if there are no results.
SeriesId insert_series_of(Database& database, AssignmentId assignment,
                          const RunResults& run_results, UnixTime now) {
    const auto& some = run_results.results.empty() ? run_results.retimings : run_results.results;
    if (some.empty()) {
        return 0;
    }
    const SeriesId series = insert_series(database, assignment, some.begin()->second.machine,
                                          run_results.order, run_results.made_at);
    for (const Timing& timing : run_results.yardstick_timings) {
        insert_timing(database, series, 0, timing);
    }
    for (const auto& [submission, result] : run_results.results) {
        const ResultId id =
            insert_result(database, submission, result, series, run_results.is_regrade, now);
        if (run_results.public_results.contains(submission)) {
            set_public_result(database, id, run_results.public_results.at(submission));
        }
    }
    for (const auto& [id, run] : run_results.retimings) {
        if (run.timing.empty()) {
            insert_row(database, "INSERT INTO failed_retimings VALUES (?, ?, ?, ?)", series, id,
                       run.verdict, run.message);
        } else {
            insert_timing(database, series, id, run.timing);
        }
    }
    return series;
}

} // namespace

std::int64_t setup_id(Database& database, const Setup& setup) {
    insert_row(database, "INSERT OR IGNORE INTO setups (device, settings) VALUES (?, ?)",
               setup.device, setup.settings);
    return first_value<std::int64_t>(
        bound_statement(database, "SELECT id FROM setups WHERE device = ? AND settings = ?",
                        setup.device, setup.settings));
}

void insert_case_timings(Database& database, std::int64_t timing, const Timing& samples) {
    for (const CaseTime& time : times_by_case(samples)) {
        insert_row(database, "INSERT INTO case_timings VALUES (?, ?, ?, ?)", timing, time.name,
                   time.work, time.seconds);
    }
}

Timing samples_of(Database& database, std::int64_t timing) {
    return records_in<Sample, std::string, double, int, double, int, ClockKind, double>(
        bound_statement(database, R"sql(
            SELECT case_name, evaluations, process, seconds, calls, clock, switch_seconds
            FROM samples JOIN timings ON id = timing WHERE timing = ? ORDER BY position)sql",
                        timing));
}

SubmissionId store_submission(Database& database, AssignmentId assignment,
                              const Submission& submission, const std::string& code,
                              SubmissionId new_id) {
    const SubmissionId id = submission.stored_as != 0
                                ? submission.stored_as
                                : insert_submission(database, assignment, submission, code, new_id);
    for (const std::string& name : submission.file_names) {
        insert_row(database, "INSERT OR IGNORE INTO submission_files VALUES (?, ?)", id, name);
    }
    // The same download is often read again, which must not store its reports again.
    for (const auto& [name, content] : submission.reports) {
        insert_row(database, R"sql(
            INSERT INTO reports SELECT NULL, ?1, ?2, ?3, CAST(?4 AS BLOB) WHERE NOT EXISTS (
                SELECT * FROM reports WHERE (submission, name) = (?1, ?2) AND content = CAST(?4 AS BLOB)))sql",
                   id, name, submission.time.at.value_or(submission.received_at), content);
    }
    if (!submission.problem.empty()) {
        insert_row(database, "UPDATE submissions SET problem = ? WHERE id = ?", submission.problem,
                   id);
    }
    if (const HandInTime& time = submission.time;
        time.at || !time.on_time_for.empty() || time.is_marked_late) {
        insert_row(database,
                   "INSERT OR IGNORE INTO hand_in_times VALUES (NULL, ?, ?, nullif(?, ''), ?)", id,
                   time.at, time.on_time_for, submission.corrects_time);
    }
    return id;
}

std::string Store::secret() {
    return transact(Access::read, [](Database& database) {
        return database.execAndGet("SELECT secret FROM course").getString();
    });
}

Sources Store::sources(SubmissionId submission) {
    return transact(Access::read, [&](Database& database) {
        return sources_in(bound_statement(
            database, "SELECT name, text FROM source_files WHERE submission = ? ORDER BY position",
            submission));
    });
}

std::set<std::string> Store::file_names(const std::vector<SubmissionId>& submissions) {
    return transact(Access::read, [&](Database& database) {
        std::set<std::string> names;
        for_each_row(bound_statement(database, R"sql(
            SELECT name FROM submission_files
            WHERE submission IN (SELECT value FROM json_each(?)))sql",
                                     json_text(submissions)),
                     [&](const std::string& name) { names.insert(name); });
        return names;
    });
}

std::map<ResultId, std::vector<Note>> Store::notes_for_review(std::span<const ResultId> results) {
    return transact(Access::read_in_steps, [&](Database& database) {
        std::map<ResultId, std::vector<Note>> notes;
        Statement row(database, R"sql(SELECT feedback FROM results WHERE id = ?
            AND (instr(feedback, '"flag"') OR instr(feedback, '"unchecked"')))sql");
        for (const ResultId id : results) {
            row.bind(1, id);
            const std::string text = row.executeStep() ? row.getColumn(0).getString() : "";
            row.reset();
            if (!text.empty()) {
                notes[id] = stored_feedback(text).notes;
            }
        }
        return notes;
    });
}

Result Store::result(ResultId id) {
    return transact(Access::read, [&](Database& database) {
        Statement row = bound_statement(database, R"sql(
            SELECT verdict, message, target, device, settings, driver, compiler, flags, feedback, waivers,
                   is_unranked
            FROM results JOIN setups ON setups.id = setup WHERE results.id = ?)sql",
                                        id);
        row.executeStep();
        const auto text = [&](int column) { return row.getColumn(column).getString(); };
        return Result{
            stored_enum<Verdict>(row.getColumn(0)),
            text(1),
            {stored_enum<Target>(row.getColumn(2)), {text(3), text(4)}, text(5), text(6), text(7)},
            stored_feedback(text(8)),
            samples_of(database,
                       first_value<std::int64_t>(bound_statement(
                           database, "SELECT max(id) FROM timings WHERE result = ?", id))),
            Json::parse(text(9)).get<Waivers>(),
            row.getColumn(10).getInt() != 0,
            records_in<CaseResult, std::string, std::optional<Verdict>, std::optional<double>>(
                bound_statement(database,
                                "SELECT name, verdict, seconds FROM case_results WHERE result = ? "
                                "ORDER BY position",
                                id))};
    });
}

std::optional<Result> Store::public_result(ResultId id) {
    return transact(Access::read, [&](Database& database) -> std::optional<Result> {
        const auto run = first_value<std::string>(
            bound_statement(database, "SELECT public_run FROM results WHERE id = ?", id));
        try {
            return run.empty() ? std::nullopt : std::optional(result_from_json(Json::parse(run)));
        } catch (const Json::exception&) {
            return std::nullopt; // The next `grade` replaces it.
        }
    });
}

void Store::add_public_result(ResultId id, const Result& in_public) {
    transact(Access::keep, [&](Database& database) { set_public_result(database, id, in_public); });
}

std::string Store::code_of(const Submission& submission) const {
    return connection_->hooks.code_digest_of ? connection_->hooks.code_digest_of(submission.sources)
                                             : "";
}

std::vector<SubmissionId> Store::add_submissions(const std::vector<Submission>& submissions) {
    return transact(Access::write, [&](Database& database) {
        std::vector<SubmissionId> ids;
        ids.reserve(submissions.size());
        for (const Submission& submission : submissions) {
            ids.push_back(store_submission(database, assignment_, submission, code_of(submission)));
        }
        return ids;
    });
}

SeriesId Store::add_series(const Machine& machine, SeriesOrder order, UnixTime now) {
    return transact(Access::keep, [&](Database& database) {
        return insert_series(database, assignment_, machine, order, now);
    });
}

ResultId Store::add_result(SubmissionId submission, const Result& result, SeriesId series,
                           UnixTime now) {
    return transact(Access::keep, [&](Database& database) {
        return insert_result(database, submission, result, series, false, now);
    });
}

bool Store::add_run_results(const RunResults& run_results, UnixTime now) {
    return transact(
        run_results.source.empty() ? Access::keep : Access::write, [&](Database& database) {
            if (!run_results.name.empty() && !claim_bundle(database, run_results.name)) {
                return false;
            }
            const ResultId first = last_row_of(database, "results") + 1;
            const SeriesId series = insert_series_of(database, assignment_, run_results, now);
            if (!run_results.source.empty()) {
                insert_import(database,
                              {0, ImportKind::results, run_results.source, first,
                               last_row_of(database, "results"), series, now, false, assignment_,
                               author_},
                              run_results.name);
            }
            return true;
        });
}

void Store::copy_to(const std::filesystem::path& path) {
    transact(Access::read,
             [&](Database& database) { database.backup(path.c_str(), Database::Save); });
}

void Store::add_yardstick_timing(SeriesId series, const Timing& timing) {
    transact(Access::keep, [&](Database& database) { insert_timing(database, series, 0, timing); });
}

} // namespace espgrade
