#include "leaderboard/store/job_store.hpp"

#include "leaderboard/store/sql.hpp"

namespace espgrade {
namespace {

/// The seconds to wait after each fault of the machine. One more fault ends the tries.
constexpr std::array<UnixTime, 2> retry_delays{2, 10};

/// Somebody is waiting for an upload's verdict, so all uploads have earlier turns than this.
constexpr int last_turn = 1'000'000'000;

std::vector<QueuedJob> read_jobs(Database& database, AssignmentId assignment,
                                 const std::string& condition) {
    return records_in<QueuedJob, JobId, SubmissionId, ReceiptId, std::string, int, std::string,
                      AssignmentId, bool>(Statement(
        database, R"sql(
            SELECT jobs.id, jobs.submission, receipt, ifnull(receipts.student, submissions.student),
                   failures, task, jobs.assignment, kind IS 'profile'
            FROM jobs LEFT JOIN receipts ON receipts.id = receipt
            LEFT JOIN submissions ON submissions.id = jobs.submission WHERE )sql" +
                      std::to_string(assignment) + " IN (0, jobs.assignment) AND " + condition));
}

std::string is_due(JobKinds kinds, UnixTime now) {
    return "jobs.state = 'queued' AND ifnull(not_before, 0) <=  " + std::to_string(now) +
           (kinds == JobKinds::trials            ? " AND jobs.submission IS NULL"
            : kinds == JobKinds::without_receipt ? " AND receipt IS NULL"
                                                 : "");
}

void put_back(Database& database, JobId id) {
    bound_statement(database, "UPDATE jobs SET state = 'queued', task = '' WHERE id = ?", id)
        .exec();
}

} // namespace

void JobStore::add(std::span<const SubmissionHistory> submissions) {
    store_.transact(Store::Access::write, [&](Database& database) {
        for (const SubmissionHistory& submission : submissions) {
            insert_row(database, R"sql(
                INSERT INTO jobs (submission, turn, assignment) SELECT ?1, ?2, ?3
                WHERE NOT EXISTS (SELECT * FROM jobs WHERE submission = ?1 AND +receipt IS NULL))sql",
                       submission.id, last_turn, store_.assignment());
        }
    });
}

bool JobStore::has_due(JobKinds kinds, UnixTime now) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        return !read_jobs(database, store_.assignment(), is_due(kinds, now) + " LIMIT 1").empty();
    });
}

std::vector<AssignmentId> JobStore::assignments_in_turn(UnixTime now) {
    const std::string sql = R"sql(
        SELECT jobs.assignment FROM jobs LEFT JOIN receipts ON receipts.id = receipt
        WHERE )sql" + is_due(JobKinds::all, now) +
                            " ORDER BY jobs.turn, jobs.id";
    return store_.transact(Store::Access::read, [&](Database& database) {
        std::vector<AssignmentId> in_turn;
        for_each_row({database, sql}, [&](AssignmentId assignment) {
            if (std::ranges::count(in_turn, assignment) == 0) {
                in_turn.push_back(assignment);
            }
        });
        return in_turn;
    });
}

std::vector<QueuedJob> JobStore::running() {
    return store_.transact(Store::Access::read, [&](Database& database) {
        return read_jobs(database, store_.assignment(), "jobs.state = 'running'");
    });
}

std::vector<QueuedJob> JobStore::start(JobKinds kinds, std::size_t most, UnixTime now) {
    const std::string next = is_due(kinds, now) + R"sql(
        AND NOT EXISTS (SELECT * FROM jobs AS other
                        WHERE other.submission = jobs.submission AND +other.state = 'running')
        AND (receipt IS NULL OR receipts.student NOT IN (
            SELECT student FROM jobs JOIN receipts ON receipts.id = receipt
            WHERE jobs.state = 'running'))
        ORDER BY jobs.turn, jobs.id LIMIT 1)sql";
    return store_.transact(Store::Access::write, [&](Database& database) {
        std::vector<QueuedJob> started;
        for (std::vector<QueuedJob> found;
             started.size() < most &&
             !(found = read_jobs(database, store_.assignment(), next)).empty();) {
            started.push_back(found.front());
            bound_statement(database, "UPDATE jobs SET state = 'running' WHERE id = ?",
                            started.back().id)
                .exec();
        }
        return started;
    });
}

void JobStore::send(std::span<const JobId> jobs, const std::string& task) {
    store_.transact(Store::Access::keep, [&](Database& database) {
        for (const JobId job : jobs) {
            bound_statement(database, "UPDATE jobs SET task = ? WHERE id = ?", task, job).exec();
        }
    });
}

void JobStore::finish(const QueuedJob& job, Verdict verdict, const std::optional<PublicRun>& trial,
                      UnixTime now) {
    store_.transact(Store::Access::keep, [&](Database& database) {
        if (trial) {
            store_public_run(database, job.receipt, *trial);
        }
        if (job.receipt == 0) {
            bound_statement(database, "DELETE FROM jobs WHERE id = ?", job.id).exec();
        } else if (verdict == Verdict::machine_error && job.failures < std::ssize(retry_delays)) {
            put_back(database, job.id);
            bound_statement(
                database,
                "UPDATE receipts SET failures = failures + 1, not_before = ? WHERE id = ?",
                now + retry_delays.at(job.failures), job.receipt)
                .exec();
        } else {
            close_receipt(database, job.receipt,
                          judges_student(verdict) ? ReceiptState::done : ReceiptState::failed);
        }
    });
}

void JobStore::queue_again(const QueuedJob& job) {
    store_.transact(Store::Access::keep, [&](Database& database) { put_back(database, job.id); });
}

DecisionId JobStore::last_decision() {
    return store_.transact(Store::Access::read, [&](Database& database) {
        return first_value<DecisionId>(bound_statement(
            database,
            "SELECT id FROM decisions WHERE ifnull(assignment, ?1) = ?1 ORDER BY id DESC LIMIT 1",
            store_.assignment()));
    });
}

} // namespace espgrade
