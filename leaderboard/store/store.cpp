#include "leaderboard/store/store.hpp"

#include "leaderboard/store/sql.hpp"

namespace espgrade {
namespace {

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
                               series, result, speed.value, speed.uncertainty);
    if (clock_of(timing) == ClockKind::card) {
        insert_row(database, "INSERT INTO card_timings VALUES (?)", id);
    }
    int position = 0;
    for (const Sample& sample : timing) {
        insert_row(database, "INSERT INTO samples VALUES (?, ?, ?, ?, ?, ?)", id, position,
                   sample.case_name, sample.evaluations, sample.process, sample.seconds);
        if (sample.calls > 1 || sample.switch_seconds != 0) {
            insert_row(database, "INSERT INTO bursts VALUES (?, ?, ?, ?)", id, position,
                       sample.calls, sample.switch_seconds);
        }
        ++position;
    }
}

SubmissionId insert_submission(Database& database, const Submission& submission) {
    Statement known = bound_statement(
        database, "SELECT id FROM submissions WHERE student = ? AND digest = ? AND id > ?",
        submission.student, submission.digest, submission.differs_up_to);
    if (known.executeStep()) {
        return known.getColumn(0).getInt64();
    }
    const SubmissionId id = insert_row(
        database, "INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?, '', ?)", submission.student,
        submission.digest, submission.fingerprint, submission.received_at, submission.known_as);
    int position = 0;
    for (const SourceFile& file : submission.sources) {
        insert_row(database, "INSERT INTO source_files VALUES (?, ?, ?, ?)", id, position++,
                   file.name, file.text);
    }
    return id;
}

ResultId insert_result(Database& database, SubmissionId submission, const Result& result,
                       SeriesId series, UnixTime now) {
    const Machine& machine = result.machine;
    const ResultId id =
        insert_row(database, "INSERT INTO results VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                   submission, setup_id(database, machine.setup), now, json_text(result.waivers),
                   std::string(name_of(result.verdict)), std::string(name_of(machine.target)),
                   machine.driver, machine.compiler, machine.flags, result.message,
                   json_text(feedback_to_json(result.feedback)));
    if (result.is_unranked) {
        insert_row(database, "INSERT INTO unranked_results VALUES (?)", id);
    }
    if (!result.timing.empty()) {
        insert_timing(database, series, id, result.timing);
    }
    return id;
}

void insert_public_result(Database& database, ResultId id, const Result& in_public) {
    insert_row(database, "INSERT OR REPLACE INTO public_results VALUES (?, ?)", id,
               json_text(result_to_json(in_public)));
}

/// No points depend on feedback, so one that cannot be read must not keep the pages from showing.
Feedback stored_feedback(const std::string& text) {
    try {
        return feedback_from_json(Json::parse(text));
    } catch (const Json::exception&) {
        return {{{NoteKind::advice, "damaged", "The stored details of this result are damaged."}}};
    }
}

SeriesId insert_series(Database& database, const Machine& machine, SeriesOrder order,
                       UnixTime now) {
    return insert_row(database, "INSERT INTO series VALUES (NULL, ?, ?, ?, ?, ?)",
                      setup_id(database, machine.setup), order == SeriesOrder::interleaved ? 1 : 0,
                      now, machine.driver, machine.compiler);
}

void insert_time(Database& database, SubmissionId id, const Submission& submission) {
    if (const HandInTime& time = submission.time;
        time.at || time.on_time_for || time.is_marked_late) {
        insert_row(database,
                   "INSERT OR IGNORE INTO hand_in_times VALUES (NULL, ?, iif(?, ?, NULL), "
                   "nullif(?, ''), ?)",
                   id, time.at ? 1 : 0, time.at.value_or(0),
                   std::string(time.on_time_for ? name_of(*time.on_time_for) : ""),
                   submission.corrects_time ? 1 : 0);
    }
}

/// False if the bundle's results are in the course already.
bool claim_bundle(Database& database, const std::string& name) {
    if (bound_statement(database, "INSERT OR IGNORE INTO imported_bundles VALUES (?)", name)
            .exec() > 0) {
        return true;
    }
    Statement last =
        bound_statement(database, "SELECT max(id) FROM imports WHERE bundle = ?", name);
    return last.executeStep() && withdrawn_ids(database).contains(last.getColumn(0).getInt64());
}

/// 0 if there are no results.
SeriesId insert_run_results(Database& database, const RunResults& run_results, UnixTime now) {
    const auto& some = run_results.results.empty() ? run_results.retimings : run_results.results;
    if (some.empty()) {
        return 0;
    }
    const SeriesId series = insert_series(database, some.begin()->second.machine, run_results.order,
                                          run_results.made_at);
    for (const Timing& timing : run_results.yardstick_timings) {
        insert_timing(database, series, 0, timing);
    }
    for (const auto& [submission, result] : run_results.results) {
        const ResultId id = insert_result(database, submission, result, series, now);
        if (run_results.public_results.contains(submission)) {
            insert_public_result(database, id, run_results.public_results.at(submission));
        }
        if (run_results.is_regrade) {
            insert_row(database, "INSERT INTO regrades VALUES (?)", id);
        }
    }
    for (const auto& [id, run] : run_results.retimings) {
        if (run.timing.empty()) {
            insert_row(database, "INSERT INTO failed_retimings VALUES (?, ?, ?, ?)", series, id,
                       std::string(name_of(run.verdict)), run.message);
        } else {
            insert_timing(database, series, id, run.timing);
        }
    }
    return series;
}

} // namespace

SubmissionId store_submission(Database& database, const Submission& submission,
                              const std::optional<std::string>& code) {
    const SubmissionId id =
        submission.stored_as != 0 ? submission.stored_as : insert_submission(database, submission);
    if (code) {
        insert_row(database, "INSERT OR IGNORE INTO submission_codes VALUES (?, ?)", id, *code);
    }
    if (!submission.problem.empty()) {
        bound_statement(database, "UPDATE submissions SET problem = ? WHERE id = ?",
                        submission.problem, id)
            .exec();
    }
    insert_time(database, id, submission);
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

std::map<ResultId, std::vector<Note>> Store::notes_for_review() {
    return transact(Access::read, [&](Database& database) {
        Statement row(database, R"sql(
            SELECT id, feedback FROM results WHERE verdict = 'accepted' AND target != 'emulated'
            AND (instr(feedback, '"flag"') OR instr(feedback, '"unchecked"')))sql");
        std::map<ResultId, std::vector<Note>> notes;
        while (row.executeStep()) {
            notes[row.getColumn(0).getInt64()] =
                stored_feedback(row.getColumn(1).getString()).notes;
        }
        return notes;
    });
}

Result Store::result(ResultId id) {
    return transact(Access::read, [&](Database& database) {
        Statement row = bound_statement(database, R"sql(
            SELECT verdict, message, target, device, settings, driver, compiler, flags, feedback, waivers,
                   results.id IN unranked_results
            FROM results JOIN setups ON setups.id = setup WHERE results.id = ?)sql",
                                        id);
        row.executeStep();
        const auto text = [&](int column) { return row.getColumn(column).getString(); };
        Result result{
            stored_enum<Verdict>(row.getColumn(0)),
            text(1),
            {stored_enum<Target>(row.getColumn(2)), {text(3), text(4)}, text(5), text(6), text(7)},
            stored_feedback(text(8)),
            {},
            Json::parse(text(9)).get<Waivers>(),
            row.getColumn(10).getInt() != 0};
        Statement sample = bound_statement(database, R"sql(
            SELECT case_name, evaluations, process, seconds, ifnull(calls, 1),
                   timing IN card_timings, ifnull(switch_seconds, 0)
            FROM samples LEFT JOIN bursts USING (timing, position)
            WHERE timing = (SELECT max(id) FROM timings WHERE result = ?) ORDER BY position)sql",
                                           id);
        while (sample.executeStep()) {
            result.timing.push_back({sample.getColumn(0).getString(),
                                     sample.getColumn(1).getDouble(), sample.getColumn(2).getInt(),
                                     sample.getColumn(3).getDouble(), sample.getColumn(4).getInt(),
                                     stored_clock(sample.getColumn(5)),
                                     sample.getColumn(6).getDouble()});
        }
        return result;
    });
}

std::optional<Result> Store::public_result(ResultId id) {
    return transact(Access::read, [&](Database& database) -> std::optional<Result> {
        Statement row =
            bound_statement(database, "SELECT run FROM public_results WHERE result = ?", id);
        try {
            return row.executeStep()
                       ? std::optional(result_from_json(Json::parse(row.getColumn(0).getString())))
                       : std::nullopt;
        } catch (const Json::exception&) {
            return std::nullopt; // The next `grade` replaces it.
        }
    });
}

void Store::add_public_result(ResultId id, const Result& in_public) {
    transact(Access::keep, [&](Database& database) {
        insert_public_result(database, id, in_public);
        return true;
    });
}

std::optional<std::string> Store::code_of(const Submission& submission) const {
    return hooks_.code_digest_of ? std::optional(hooks_.code_digest_of(submission.sources))
                                 : std::nullopt;
}

std::vector<SubmissionId> Store::add_submissions(const std::vector<Submission>& submissions) {
    return transact(Access::write, [&](Database& database) {
        std::vector<SubmissionId> ids;
        ids.reserve(submissions.size());
        for (const Submission& submission : submissions) {
            ids.push_back(store_submission(database, submission, code_of(submission)));
        }
        return ids;
    });
}

SeriesId Store::add_series(const Machine& machine, SeriesOrder order, UnixTime now) {
    return transact(Access::keep, [&](Database& database) {
        return insert_series(database, machine, order, now);
    });
}

ResultId Store::add_result(SubmissionId submission, const Result& result, SeriesId series,
                           UnixTime now) {
    return transact(Access::keep, [&](Database& database) {
        return insert_result(database, submission, result, series, now);
    });
}

bool Store::add_run_results(const RunResults& run_results, UnixTime now) {
    return transact(
        run_results.source.empty() ? Access::keep : Access::write, [&](Database& database) {
            if (!run_results.name.empty() && !claim_bundle(database, run_results.name)) {
                return false;
            }
            const ResultId first = last_row_of(database, "results") + 1;
            const SeriesId series = insert_run_results(database, run_results, now);
            if (!run_results.source.empty()) {
                insert_import(database,
                              {0, ImportKind::results, run_results.source, first,
                               last_row_of(database, "results"), series, now},
                              run_results.name);
            }
            return true;
        });
}

void Store::copy_to(const std::filesystem::path& path) {
    transact(Access::read, [&](Database& database) {
        database.backup(path.c_str(), Database::Save);
        return true;
    });
}

void Store::add_yardstick_timing(SeriesId series, const Timing& timing) {
    transact(Access::keep, [&](Database& database) {
        insert_timing(database, series, 0, timing);
        return true;
    });
}

} // namespace espgrade
