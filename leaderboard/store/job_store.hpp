// The queue: one table with all that waits to be judged. The server adds a job for each upload,
// and `grade` adds one for each stored submission that lacks a result.
#pragma once

#include "leaderboard/store/receipt_store.hpp"

namespace espgrade {

using JobId = std::int64_t;

struct QueuedJob {
    JobId id = 0;
    SubmissionId submission = 0; ///< 0 for a trial.
    ReceiptId receipt = 0;       ///< 0 unless it came from the server.
    std::string student;
    int failures = 0;
    std::string task; ///< Empty unless it has been sent to a cluster.
    AssignmentId assignment = first_assignment;
    bool wants_profile = false;

    [[nodiscard]] bool is_trial() const { return submission == 0; }
};

enum class JobKinds : std::uint8_t { all, trials, without_receipt };

/// The jobs of the store's assignment, or all of them if it has none.
class JobStore {
public:
    explicit JobStore(Store& store) : store_(store) {}

    /// Puts the submissions at the end of the queue, unless this has been done already.
    void add(std::span<const SubmissionHistory> submissions);
    /// Whether a job waits that is not held back after a fault of the machine.
    bool has_due(JobKinds kinds, UnixTime now);
    /// The assignments of the whole course that have such a job, in the order of the queue.
    std::vector<AssignmentId> assignments_in_turn(UnixTime now);
    std::vector<QueuedJob> running();
    /// Marks the first `most` of the queue as running. It passes over an upload whose student has
    /// another one running, and over a submission that is running.
    std::vector<QueuedJob> start(JobKinds kinds, std::size_t most, UnixTime now);
    /// Notes the cluster's task that has these jobs.
    void send(std::span<const JobId> jobs, const std::string& task);
    /// Ends the job, and closes its receipt. After a machine error, an upload is queued again,
    /// twice at most.
    void finish(const QueuedJob& job, Verdict verdict, const std::optional<PublicRun>& trial,
                UnixTime now);
    /// For a job that was cut short through no fault of its own.
    void queue_again(const QueuedJob& job);
    /// Changes with each decision, such as a freeze.
    DecisionId last_decision();

private:
    Store& store_;
};

} // namespace espgrade
