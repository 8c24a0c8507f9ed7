#include "leaderboard/store/receipt_store.hpp"

#include "leaderboard/store/sql.hpp"

namespace espgrade {
namespace {

/// The seconds to wait after each fault of the machine. One more fault ends the tries.
constexpr std::array<UnixTime, 2> retry_delays{2, 10};

/// `rest` is the query after its FROM.
template <class... Values>
std::vector<Receipt> read_receipts(Database& database, const std::string& rest,
                                   const Values&... values) {
    const std::string sql = "SELECT id, student, kind, submitted_at, sha256, submission, state, "
                            "failures, revision, known_as, (SELECT json_group_array(name) FROM "
                            "receipt_files WHERE receipt = id) FROM receipts " +
                            rest;
    std::vector<Receipt> receipts;
    for (Statement row = bound_statement(database, sql.c_str(), values...); row.executeStep();) {
        receipts.push_back({row.getColumn(0).getInt64(), row.getColumn(1).getString(),
                            stored_enum<ReceiptKind>(row.getColumn(2)), row.getColumn(3).getInt64(),
                            row.getColumn(4).getString(), row.getColumn(5).getInt64(),
                            stored_enum<ReceiptState>(row.getColumn(6)), row.getColumn(7).getInt(),
                            row.getColumn(8).getInt64(), 0, row.getColumn(9).getString(),
                            Json::parse(row.getColumn(10).getString())});
    }
    return receipts;
}

template <class... Values>
int counted_rows(Database& database, const char* sql, const Values&... values) {
    Statement row = bound_statement(database, sql, values...);
    row.executeStep();
    return row.getColumn(0).getInt();
}

std::vector<Receipt> with_positions(Database& database, std::vector<Receipt> receipts) {
    for (Receipt& receipt : receipts) {
        if (receipt.state == ReceiptState::queued) {
            receipt.position = counted_rows(database, R"sql(
                SELECT count(*) FROM receipts WHERE state = 'queued'
                AND (turn, id) <= (SELECT turn, id FROM receipts WHERE id = ?))sql",
                                            receipt.id);
        }
    }
    return receipts;
}

int quota_used(Database& database, const std::set<std::string>& ids, ReceiptKind kind,
               UnixTime since) {
    return counted_rows(database, R"sql(
        SELECT count(*) FROM receipts WHERE student IN (SELECT value FROM json_each(?))
        AND submitted_at >= ? AND kind = ? AND +state != 'failed')sql",
                        json_text(ids), since, std::string(name_of(kind)));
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

void close_receipt(Database& database, ReceiptId id, ReceiptState state) {
    bound_statement(database, "UPDATE receipts SET state = ?, revision = ? WHERE id = ?",
                    std::string(name_of(state)), revision_of(database), id)
        .exec();
    bound_statement(database, "DELETE FROM trial_files WHERE receipt = ?", id).exec();
}

void count_failure(Database& database, const Receipt& receipt, UnixTime now) {
    const auto failures = static_cast<std::size_t>(receipt.failures);
    const bool is_last = failures >= retry_delays.size();
    bound_statement(database,
                    "UPDATE receipts SET state = 'queued', failures = failures + 1, not_before = ? "
                    "WHERE id = ?",
                    is_last ? now : now + retry_delays.at(failures), receipt.id)
        .exec();
    if (is_last) {
        close_receipt(database, receipt.id, ReceiptState::failed);
    }
}

std::optional<Receipt> insert_receipt(Database& database, const Arrival& arrival) {
    constexpr UnixTime recent = 3600;
    const Submission& submission = arrival.submission;
    std::set<std::string> ids = arrival.other_ids;
    ids.insert(submission.student);
    if (quota_used(database, ids, arrival.kind, arrival.quota_start) >= arrival.quota) {
        return std::nullopt;
    }
    const bool is_trial = arrival.kind == ReceiptKind::trial;
    if (is_trial) {
        for (const Receipt& waiting :
             read_receipts(database, "WHERE student = ? AND kind = 'trial' AND +state = 'queued'",
                           submission.student)) {
            close_receipt(database, waiting.id, ReceiptState::replaced);
        }
    }
    // Everyone's first of the hour goes before anyone's second.
    const int turn = counted_rows(database, R"sql(
        SELECT count(*) FROM receipts WHERE student = ?
        AND (+state IN ('queued', 'running') OR (+state = 'done' AND submitted_at > ?)))sql",
                                  submission.student, submission.received_at - recent);
    const ReceiptId id = insert_row(
        database, R"sql(
        INSERT INTO receipts (student, kind, submitted_at, sha256, submission, state, turn, known_as)
        VALUES (?, ?, ?, ?, nullif(?, 0), 'queued', ?, ?))sql",
        submission.student, std::string(name_of(arrival.kind)), submission.received_at,
        arrival.sha256, is_trial ? 0 : store_submission(database, submission, arrival.code), turn,
        submission.known_as);
    insert_sent_files(database, id, arrival.files);
    if (is_trial) {
        int position = 0;
        for (const SourceFile& file : submission.sources) {
            insert_row(database, "INSERT INTO trial_files VALUES (?, ?, ?, ?)", id, position++,
                       file.name, file.text);
        }
    }
    return with_positions(database, read_receipts(database, "WHERE id = ?", id)).front();
}

} // namespace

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
        return with_positions(
            database,
            read_receipts(
                database,
                "WHERE student IN (SELECT value FROM json_each(?)) ORDER BY id DESC LIMIT ?",
                json_text(names), most));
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

std::vector<Receipt> ReceiptStore::of_submissions(const std::vector<SubmissionId>& submissions) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        return read_receipts(database,
                             "WHERE submission IN (SELECT value FROM json_each(?)) ORDER BY id",
                             json_text(submissions));
    });
}

std::vector<SentFile> ReceiptStore::sent_files(ReceiptId id) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        std::vector<SentFile> files;
        Statement row = bound_statement(database, R"sql(
            SELECT name, content, sha256 FROM receipt_files JOIN files USING (sha256)
            WHERE receipt = ? ORDER BY position)sql",
                                        id);
        while (row.executeStep()) {
            files.push_back({row.getColumn(0).getString(), row.getColumn(1).getString(),
                             row.getColumn(2).getString()});
        }
        return files;
    });
}

int ReceiptStore::used_quota(const std::set<std::string>& ids, ReceiptKind kind, UnixTime since) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        return quota_used(database, ids, kind, since);
    });
}

Sources ReceiptStore::trial_sources(ReceiptId id) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        return sources_in(bound_statement(
            database, "SELECT name, text FROM trial_files WHERE receipt = ? ORDER BY position",
            id));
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

bool ReceiptStore::has_due(UnixTime now) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        return bound_statement(database,
                               "SELECT id FROM receipts WHERE state = 'queued' AND not_before <= ?",
                               now)
            .executeStep();
    });
}

std::vector<Receipt> ReceiptStore::start(std::size_t most, bool with_hand_ins, UnixTime now) {
    return store_.transact(Store::Access::write, [&](Database& database) {
        std::vector<Receipt> started;
        for (Receipt& receipt : read_receipts(database,
                                              "WHERE state = 'queued' AND not_before <= ? AND (? "
                                              "OR kind = 'trial') ORDER BY turn, id",
                                              now, with_hand_ins ? 1 : 0)) {
            if (started.size() < most &&
                std::ranges::find(started, receipt.student, &Receipt::student) == started.end()) {
                bound_statement(database, "UPDATE receipts SET state = 'running' WHERE id = ?",
                                receipt.id)
                    .exec();
                receipt.state = ReceiptState::running;
                started.push_back(std::move(receipt));
            }
        }
        return started;
    });
}

void ReceiptStore::finish(const Receipt& receipt, Verdict verdict,
                          const std::optional<PublicRun>& run, UnixTime now) {
    store_.transact(Store::Access::keep, [&](Database& database) {
        if (run) {
            insert_row(database, "INSERT OR REPLACE INTO public_runs VALUES (?, ?, ?)", receipt.id,
                       run->yardstick_speed, json_text(result_to_json(run->result)));
        }
        if (verdict == Verdict::machine_error) {
            count_failure(database, receipt, now);
        } else {
            close_receipt(database, receipt.id,
                          judges_student(verdict) ? ReceiptState::done : ReceiptState::failed);
        }
        return true;
    });
}

void ReceiptStore::fail_running(UnixTime now) {
    store_.transact(Store::Access::keep, [&](Database& database) {
        for (const Receipt& receipt : read_receipts(database, "WHERE state = 'running'")) {
            count_failure(database, receipt, now);
        }
        return true;
    });
}

void ReceiptStore::queue_running_again() {
    store_.transact(Store::Access::keep, [&](Database& database) {
        return database.exec("UPDATE receipts SET state = 'queued' WHERE state = 'running'");
    });
}

} // namespace espgrade
