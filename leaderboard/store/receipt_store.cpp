#include "leaderboard/store/receipt_store.hpp"

#include "leaderboard/records/profile_json.hpp"
#include "leaderboard/store/sql.hpp"

namespace espgrade {
namespace {

/// The earlier profiles of the student and the assignment of receipt ?1.
constexpr const char* earlier_profiles = R"sql(
    (SELECT earlier.id FROM receipts AS own JOIN receipts AS earlier USING (student, known_as, assignment)
     WHERE own.id = ?1 AND earlier.id < ?1 AND earlier.kind = 'profile'))sql";

/// `rest` is the query after its FROM.
template <class... Values>
std::vector<Receipt> read_receipts(Database& database, const std::string& rest,
                                   const Values&... values) {
    const std::string sql = R"sql(
        SELECT id, student, kind, submitted_at, sha256, submission, state, failures, revision, known_as,
               (SELECT json_group_array(name) FROM receipt_files WHERE receipt = id), assignment,
               verdict, speed
        FROM receipts )sql" +
                            rest;
    std::vector<Receipt> receipts;
    for_each_row(bound_statement(database, sql.c_str(), values...),
                 [&](ReceiptId id, const std::string& student, ReceiptKind kind, UnixTime time,
                     const std::string& sha256, SubmissionId submission, ReceiptState state,
                     int failures, Revision revision, const std::string& known_as,
                     const std::string& names, AssignmentId assignment,
                     std::optional<Verdict> verdict, double speed) {
                     receipts.push_back({id, student, kind, time, sha256, submission, state,
                                         failures, revision, 0, known_as, Json::parse(names),
                                         assignment, verdict, speed});
                 });
    return receipts;
}

std::vector<Receipt> with_positions(Database& database, std::vector<Receipt> receipts) {
    for (Receipt& receipt : receipts) {
        if (receipt.state == ReceiptState::queued) {
            receipt.position = first_value<int>(bound_statement(database, R"sql(
                SELECT count(*) FROM jobs WHERE state = 'queued'
                AND (turn, id) <= (SELECT turn, id FROM jobs WHERE receipt = ?))sql",
                                                                receipt.id));
        }
    }
    return receipts;
}

int quota_used(Database& database, AssignmentId assignment, const std::set<std::string>& ids,
               ReceiptKind kind, UnixTime since) {
    return first_value<int>(bound_statement(database, R"sql(
        SELECT count(*) FROM receipts WHERE student IN (SELECT value FROM json_each(?))
        AND submitted_at >= ? AND kind = ? AND +state != 'failed'
            AND assignment = ?)sql",
                                            json_text(ids), since, kind, assignment));
}

/// Students send the same files many times, so each content is stored once.
void insert_sent_files(Database& database, ReceiptId receipt, const std::vector<SentFile>& files) {
    int position = 0;
    for (const auto& [name, content, sha256] : files) {
        insert_row(database, "INSERT OR IGNORE INTO files VALUES (?, CAST(? AS BLOB))", sha256,
                   content);
        insert_row(database, "INSERT INTO receipt_files VALUES (?, ?, ?, ?)", receipt, position++,
                   name, sha256);
    }
}

void insert_trial_files(Database& database, ReceiptId trial, const Arrival& arrival) {
    int position = 0;
    for (const SourceFile& file : arrival.submission.sources) {
        insert_row(database, "INSERT INTO trial_files VALUES (?, ?, ?, ?)", trial, position++,
                   file.name, file.text);
    }
    insert_row(database, R"sql(
        DELETE FROM trial_files WHERE receipt IN (
            SELECT id FROM receipts
            WHERE student = ? AND assignment = ? AND kind != 'hand_in' AND +state IN ('done', 'failed')
            ORDER BY id DESC LIMIT -1 OFFSET ?))sql",
               arrival.submission.student, arrival.assignment, most_kept_trials);
}

std::optional<Receipt> insert_receipt(Database& database, const Arrival& arrival) {
    constexpr UnixTime recent = 3600;
    const Submission& submission = arrival.submission;
    std::set<std::string> ids = arrival.other_ids;
    ids.insert(submission.student);
    if (quota_used(database, arrival.assignment, ids, arrival.kind, arrival.quota_start) >=
        arrival.quota) {
        return std::nullopt;
    }
    const bool is_trial = arrival.kind != ReceiptKind::hand_in;
    if (is_trial) {
        for (const Receipt& waiting : read_receipts(
                 database,
                 "WHERE student = ? AND kind = ? AND +state = 'queued' AND assignment = ?",
                 submission.student, arrival.kind, arrival.assignment)) {
            close_receipt(database, waiting.id, ReceiptState::replaced);
            insert_row(database, "DELETE FROM trial_files WHERE receipt = ?", waiting.id);
        }
    }
    // Everyone's first of the hour goes before anyone's second.
    const int turn =
        first_value<int>(bound_statement(database, R"sql(
        SELECT count(*) FROM receipts WHERE student = ?
        AND (+state IN ('queued', 'running') OR (+state = 'done' AND submitted_at > ?)))sql",
                                         submission.student, submission.received_at - recent));
    // New sources get their receipt's number, so that a student has only one number to remember.
    const ReceiptId id = 1 + std::max(last_row_of(database, "receipts"),
                                      is_trial ? 0 : last_row_of(database, "submissions"));
    const std::optional<SubmissionId> stored =
        is_trial ? std::nullopt
                 : std::optional(store_submission(database, arrival.assignment, submission,
                                                  arrival.code, id));
    insert_row(database, R"sql(
        INSERT INTO receipts
            (id, student, kind, submitted_at, sha256, submission, state, turn, known_as,
                              assignment)
        VALUES (?, ?, ?, ?, ?, ?, 'queued', ?, ?, ?))sql",
               id, submission.student, arrival.kind, submission.received_at, arrival.sha256, stored,
               turn, submission.known_as, arrival.assignment);
    insert_row(database,
               "INSERT INTO jobs (submission, receipt, turn, assignment) VALUES (?, ?, ?, ?)",
               stored, id, turn, arrival.assignment);
    insert_sent_files(database, id, arrival.files);
    if (is_trial) {
        insert_trial_files(database, id, arrival);
    }
    return with_positions(database, read_receipts(database, "WHERE id = ?", id)).front();
}

} // namespace

void store_public_run(Database& database, ReceiptId id, PublicRun run) {
    if (std::optional<Profile>& profile = run.result.profile; profile && !profile->report.empty()) {
        const std::string forget =
            std::string("DELETE FROM ncu_reports WHERE receipt IN") + earlier_profiles;
        bound_statement(database, forget.c_str(), id).exec();
        insert_row(database, "INSERT OR REPLACE INTO ncu_reports VALUES (?, CAST(? AS BLOB))", id,
                   std::exchange(profile->report, {}));
    }
    insert_row(database, "INSERT OR REPLACE INTO public_runs VALUES (?, ?, ?)", id,
               run.yardstick_speed, json_text(result_to_json(run.result)));
    summarise_trial(database, id, run.result);
}

void summarise_trial(Database& database, std::int64_t receipt, const Result& result) {
    insert_row(database, "UPDATE receipts SET verdict = ?, speed = ? WHERE id = ?", result.verdict,
               result.timing.empty() ? 0 : speed_of(result.timing).value, receipt);
}

void close_receipt(Database& database, ReceiptId id, ReceiptState state) {
    bound_statement(database, "UPDATE receipts SET state = ?, revision = ? WHERE id = ?", state,
                    revision_of(database), id)
        .exec();
    bound_statement(database, "DELETE FROM jobs WHERE receipt = ?", id).exec();
}

std::vector<std::optional<Receipt>> ReceiptStore::add(std::span<const Arrival* const> arrivals) {
    return store_.transact(Store::Access::keep, [&](Database& database) {
        std::vector<std::optional<Receipt>> receipts;
        for (const Arrival* arrival : arrivals) {
            receipts.push_back(insert_receipt(database, *arrival));
        }
        return receipts;
    });
}

std::optional<Receipt> ReceiptStore::find(ReceiptId id) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        const std::vector<Receipt> found =
            with_positions(database, read_receipts(database, "WHERE id = ?", id));
        return found.empty() ? std::nullopt : std::optional(found.front());
    });
}

std::vector<Receipt> ReceiptStore::of_student(const std::set<std::string>& names, int most) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        return with_positions(database,
                              read_receipts(database,
                                            "WHERE student IN (SELECT value FROM json_each(?)) "
                                            "AND ? IN (0, assignment) ORDER BY id DESC LIMIT ?",
                                            json_text(names), store_.assignment(), most));
    });
}

std::vector<Receipt> ReceiptStore::open() {
    return store_.transact(Store::Access::read, [&](Database& database) {
        std::vector<Receipt> receipts = read_receipts(
            database, "WHERE state IN ('running', 'queued') ORDER BY state DESC, turn, id");
        int position = 0;
        for (Receipt& receipt : receipts) {
            receipt.position = receipt.state == ReceiptState::queued ? ++position : 0;
        }
        return receipts;
    });
}

bool ReceiptStore::has_several_since(UnixTime since) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        return first_value<bool>(bound_statement(
            database, "SELECT submitted_at >= ? FROM receipts ORDER BY id DESC LIMIT 1 OFFSET 1",
            since));
    });
}

std::vector<Receipt> ReceiptStore::of_submissions(const std::vector<SubmissionId>& submissions) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        return read_receipts(database,
                             "WHERE submission IN (SELECT value FROM json_each(?)) ORDER BY id",
                             json_text(submissions));
    });
}

std::vector<SentFile> ReceiptStore::sent_files(ReceiptId id) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        return records_in<SentFile, std::string, std::string, std::string>(bound_statement(database,
                                                                                           R"sql(
            SELECT name, content, sha256 FROM receipt_files JOIN files USING (sha256)
            WHERE receipt = ? ORDER BY position)sql",
                                                                                           id));
    });
}

int ReceiptStore::used_quota(const std::set<std::string>& ids, ReceiptKind kind, UnixTime since) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        return quota_used(database, store_.assignment(), ids, kind, since);
    });
}

Sources ReceiptStore::trial_sources(ReceiptId id) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        return sources_in(bound_statement(
            database, "SELECT name, text FROM trial_files WHERE receipt = ? ORDER BY position",
            id));
    });
}

std::set<ReceiptId> ReceiptStore::with_sources(const std::vector<ReceiptId>& trials) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        std::set<ReceiptId> kept;
        for_each_row(
            bound_statement(
                database,
                "SELECT receipt FROM trial_files WHERE receipt IN (SELECT value FROM json_each(?))",
                json_text(trials)),
            [&](ReceiptId id) { kept.insert(id); });
        return kept;
    });
}

std::optional<PublicRun> ReceiptStore::public_run(ReceiptId id) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        Statement row = bound_statement(
            database, "SELECT result, yardstick FROM public_runs WHERE receipt = ?", id);
        return row.executeStep() ? std::optional(PublicRun{
                                       result_from_json(Json::parse(row.getColumn(0).getString())),
                                       row.getColumn(1).getDouble()})
                                 : std::nullopt;
    });
}

std::optional<Profile> ReceiptStore::profile_before(ReceiptId id) {
    const std::string sql = std::string("SELECT json_extract(result, '$.profile') AS profile FROM "
                                        "public_runs WHERE receipt IN") +
                            earlier_profiles +
                            " AND profile IS NOT NULL ORDER BY receipt DESC LIMIT 1";
    return store_.transact(Store::Access::read, [&](Database& database) {
        Statement row = bound_statement(database, sql.c_str(), id);
        return row.executeStep()
                   ? std::optional(profile_from_json(Json::parse(row.getColumn(0).getString())))
                   : std::nullopt;
    });
}

std::optional<std::string> ReceiptStore::ncu_report(ReceiptId id) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        Statement row =
            bound_statement(database, "SELECT report FROM ncu_reports WHERE receipt = ?", id);
        return row.executeStep() ? std::optional(row.getColumn(0).getString()) : std::nullopt;
    });
}

bool ReceiptStore::has_ncu_report(ReceiptId id) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        return bound_statement(database, "SELECT 1 FROM ncu_reports WHERE receipt = ?", id)
            .executeStep();
    });
}

} // namespace espgrade
