// What the server has accepted. Each receipt has a job in the queue until it is closed.
#pragma once

#include "leaderboard/store/store.hpp"

namespace espgrade {

using ReceiptId = std::int64_t;

/// A trial runs on the public inputs, and earns nothing. A profile is a trial that is also
/// profiled.
enum class ReceiptKind : std::uint8_t { hand_in, trial, profile };
template <> inline constexpr std::array enum_names<ReceiptKind>{"hand_in", "trial", "profile"};

enum class ReceiptState : std::uint8_t {
    queued,
    running,
    done,
    failed,   ///< The machine could not judge it, so it uses no quota.
    replaced, ///< By a newer trial, while it waited.
};
template <>
inline constexpr std::array enum_names<ReceiptState>{"queued", "running", "done", "failed",
                                                     "replaced"};

struct Receipt {
    ReceiptId id = 0;
    std::string student;
    ReceiptKind kind = ReceiptKind::hand_in;
    UnixTime submitted_at = 0;
    std::string sha256;
    SubmissionId submission = 0; ///< 0 for a trial.
    ReceiptState state = ReceiptState::queued;
    int failures = 0; ///< Of the machine, while it is open.

    Revision revision = 0;                 ///< A history of this revision holds its result.
    int position = 0;                      ///< In the queue, from 1; 0 unless it is queued.
    std::string known_as{};                ///< See Roster::known_as.
    std::vector<std::string> file_names{}; ///< Of a hand-in, as they were sent.
    AssignmentId assignment = first_assignment;
    // Of a trial that has run.
    std::optional<Verdict> verdict{};
    double speed = 0; ///< 0 if it was not timed.

    [[nodiscard]] bool is_open() const {
        return state == ReceiptState::queued || state == ReceiptState::running;
    }
};

/// For each student and assignment. The results of older trials are kept, but not their sources.
constexpr int most_kept_trials = 100;

/// One file of a hand-in, byte for byte.
struct SentFile {
    std::string name;
    std::string content;
    std::string sha256{};
};

/// What a student has sent.
struct Arrival {
    ReceiptKind kind = ReceiptKind::hand_in;
    Submission submission;
    std::string code; ///< See SubmissionHistory::code.
    std::string sha256;
    /// It is refused if the student has `quota` receipts of its kind and assignment since
    /// `quota_start`, under any of their ids.
    int quota = 0;
    UnixTime quota_start = 0;
    std::set<std::string> other_ids{};
    std::vector<SentFile> files{};
    AssignmentId assignment = first_assignment;
};

struct PublicRun {
    Result result;
    double yardstick_speed = 0; ///< 0 if it was not timed.
};

/// Within the caller's transaction.
void store_public_run(SQLite::Database& database, ReceiptId id, PublicRun run);

/// Ends the receipt's job, within the caller's transaction.
void close_receipt(SQLite::Database& database, ReceiptId id, ReceiptState state);

class ReceiptStore {
public:
    explicit ReceiptStore(Store& store) : store_(store) {}

    /// In one transaction, which is on the disk when this returns. Gives nothing for an arrival
    /// that is over its quota.
    std::vector<std::optional<Receipt>> add(std::span<const Arrival* const> arrivals);

    std::optional<Receipt> find(ReceiptId id);
    /// The latest that are stored under any of these names, newest first. They are those of the
    /// store's assignment, if it has one.
    std::vector<Receipt> of_student(const std::set<std::string>& names, int most);
    /// The running ones, and then the queue.
    std::vector<Receipt> open();
    /// Whether more than one upload has come since then.
    bool has_several_since(UnixTime since);
    /// Oldest first.
    std::vector<Receipt> of_submissions(const std::vector<SubmissionId>& submissions);
    std::vector<SentFile> sent_files(ReceiptId id);
    int used_quota(const std::set<std::string>& ids, ReceiptKind kind, UnixTime since);
    /// Empty for a trial that was replaced, or is past most_kept_trials.
    Sources trial_sources(ReceiptId id);
    /// Those of the trials whose sources are still kept.
    std::set<ReceiptId> with_sources(const std::vector<ReceiptId>& trials);
    /// Of a trial.
    std::optional<PublicRun> public_run(ReceiptId id);
    /// The same student's profile before this one, in the same assignment.
    std::optional<Profile> profile_before(ReceiptId id);
    /// Nsight Compute's report. Only that of a student's latest profile is kept.
    std::optional<std::string> ncu_report(ReceiptId id);
    bool has_ncu_report(ReceiptId id);

private:
    Store& store_;
};

} // namespace espgrade
