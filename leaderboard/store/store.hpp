#pragma once

#include "leaderboard/records/history.hpp"
#include "leaderboard/store/schema.hpp"

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <span>

namespace espgrade {

struct Rubric;

/// Grows with every fact that is stored.
using Revision = std::int64_t;

enum class SeriesOrder : std::uint8_t { one_by_one, interleaved };

/// The results of one job bundle or one round of timing, all from one machine.
struct RunResults {
    std::string name; ///< The bundle's, which no other has. Empty if there was none.
    UnixTime made_at = 0;
    SeriesOrder order = SeriesOrder::one_by_one;
    std::vector<Timing> yardstick_timings{};
    std::map<SubmissionId, Result> results{};
    /// Further runs of accepted results. Each has a new timing, or else says why not.
    std::map<ResultId, Result> retimings{};
    bool is_regrade = false;
    std::string source{}; ///< The file that the instructor imported it from, if any.
    /// For those of `results` whose details may show the secret inputs: a run on the public ones.
    std::map<SubmissionId, Result> public_results{};
};

/// What the store needs from the program around it.
struct StoreHooks {
    /// Gives SubmissionHistory::code. Without it, new submissions share no speeds.
    std::function<std::string(const Sources&)> code_digest_of{};
    /// Called when another program has kept the database busy for a moment.
    std::function<void()> on_wait = [] {};
    /// Throws if the user has asked to stop. A wait then ends, and no input of theirs is committed.
    std::function<void()> stop_if_asked = [] {};
    /// Opening a small file checks all of it. A command that opens it twice needs that only once.
    bool checks_for_damage = true;
};

struct ReferenceSpeed {
    std::string name;
    std::string device;
    double speed = 0;
};

/// How a student appears in public.
struct Alias {
    std::string pseudonym;
    std::string page;
    std::set<std::string> holders{}; ///< All whom it was listed for. See Roster::holder_text.

    /// False once a list or a merge that gave it to someone else has been withdrawn.
    [[nodiscard]] bool belongs_to(const std::string& student, const Roster& roster) const {
        return std::ranges::all_of(
            holders, [&](const std::string& holder) { return roster.is_holder(student, holder); });
    }
};

/// One state of an instructor's own task.
struct StoredTask {
    std::string setting; ///< Its path in course.toml.
    std::map<std::string, std::string> files;
    bool digest_has_includes = true; ///< See Task::digest_has_includes.

    bool operator==(const StoredTask&) const = default;
};

/// By the ranking's devices, and then by student.
using PublishedRanks = std::map<std::string, std::map<std::string, int>>;

/// What the store has to know of an assignment's settings.
struct AssignmentKey {
    std::string name;
    /// The assignment in course.toml keeps its work when its name changes.
    bool is_in_course_file = false;
    std::vector<std::string> other_names{}; ///< Of the course's other assignments.
    bool goes_by_case = false;    ///< Its histories need the verdicts and times of single cases.
    bool trusts_emulator = false; ///< See ResultSummary::is_trusted.
};

struct DatabaseFile;

/// A course's database, as one assignment sees it: submissions, results, decisions, marks and jobs
/// are those of that assignment. Copies share one connection.
///
/// Facts are only ever appended, each call in one transaction. Any thread may call; failures are
/// StoreErrors.
class Store {
public:
    /// Creates the file if need be, readable by its owner alone: it holds the secret seed. The
    /// store is that of the first assignment.
    explicit Store(const std::filesystem::path& path, StoreHooks hooks = {});

    /// Gives the assignment a number, if the database does not know it yet.
    [[nodiscard]] Store of_assignment(const AssignmentKey& key) const;
    /// The same, but it writes nothing. An unknown assignment has no facts of its own.
    [[nodiscard]] Store of_known_assignment(const AssignmentKey& key) const;
    /// The first assignment's stored name, if it has work that may be this new name's, while
    /// another file has the stored name. Otherwise empty.
    [[nodiscard]] std::string rival_for_work(const AssignmentKey& key) const;
    /// For what concerns no assignment in particular.
    [[nodiscard]] Store of_whole_course() const;
    /// On this connection, but for the assignment that `other` is for.
    [[nodiscard]] Store of_same_assignment(const Store& other) const;
    /// Returns a store whose decisions and imports record `author` as the one who made them.
    [[nodiscard]] Store acting_as(std::string author) const;
    [[nodiscard]] const std::string& author() const { return author_; }
    [[nodiscard]] AssignmentId assignment() const { return assignment_; }
    /// The names of all assignments that have submissions, by their numbers.
    std::map<AssignmentId, std::string> assignments_with_work();
    /// `whole_course` if there is no such submission.
    AssignmentId assignment_of(SubmissionId submission);

    /// A freeze of the first release lacks its rules and its bonuses, so only the course's rubric
    /// can convert it. Call this after opening; history() refuses such a freeze.
    void convert_old_freeze(const Rubric& rubric);
    /// Reads the whole file. Otherwise damage to a large file shows only where it is read.
    void check_for_damage();

    std::string secret();
    /// All facts as of one moment. It reads them in short steps, so that writers hardly wait.
    History history();
    /// The same for each of the assignments, all as of one moment.
    std::vector<History> histories_of(std::span<const Store> assignments);
    /// Cheap to ask for. A history that is read afterwards holds all that it counts.
    Revision revision();
    /// One submission as history() has it, at a cost that does not grow with the course. It has its
    /// results, waivers and voiding, but the student's name as it was stored, no team, no speed of
    /// the yardstick, and no speed that is shared with copies. The submission has to exist.
    SubmissionHistory submission(SubmissionId id);
    /// The part of the history that is needed to store these results: the decisions, the
    /// yardstick's speeds, and the results' submissions as submission() gives them. Unknown ones
    /// are left out.
    History history_for(const RunResults& run_results);
    Sources sources(SubmissionId submission);
    /// Of all files that came with these submissions.
    std::set<std::string> file_names(const std::vector<SubmissionId>& submissions);
    /// With its latest timing.
    Result result(ResultId id);
    /// The same code's result on the public inputs, if it has had such a run.
    std::optional<Result> public_result(ResultId id);
    void add_public_result(ResultId id, const Result& in_public);
    /// The notes of those of the results that have a flag, or something unchecked.
    std::map<ResultId, std::vector<Note>> notes_for_review(std::span<const ResultId> results);

    /// A student's identical sources are stored once, but see Submission::differs_up_to.
    std::vector<SubmissionId> add_submissions(const std::vector<Submission>& submissions);
    SeriesId add_series(const Machine& machine, SeriesOrder order, UnixTime now);
    /// `series` matters only if the result has a timing.
    ResultId add_result(SubmissionId submission, const Result& result, SeriesId series,
                        UnixTime now);
    void add_yardstick_timing(SeriesId series, const Timing& timing);
    /// False, with nothing changed, if it has been added before and not withdrawn.
    bool add_run_results(const RunResults& run_results, UnixTime now);

    /// Each of these two is one import, from the file called `source`. The people's teams hold
    /// for `teams_for`.
    void add_people(const std::vector<Person>& people, const std::string& source, UnixTime now,
                    AssignmentId teams_for = whole_course);
    void add_exam_attempts(const std::vector<ExamAttempt>& attempts, const std::string& source,
                           UnixTime now);

    DecisionId add_decision(const Decision& decision, UnixTime now);
    /// Stores the submission unless it is there, and a `receive` with its time.
    Decision receive(Submission submission, const std::string& reason, UnixTime now);

    /// The latest of each reference on each device.
    std::vector<ReferenceSpeed> reference_speeds();
    void add_reference_speeds(const std::vector<ReferenceSpeed>& speeds);
    /// Oldest first.
    std::vector<std::pair<std::string, Alias>> aliases();
    /// An alias that is stored already only gets its new holders.
    void add_aliases(const std::map<std::string, Alias>& aliases);
    PublishedRanks last_published_ranks();
    void add_publication(const PublishedRanks& ranks, UnixTime now);

    /// The task that was last kept under this path.
    std::optional<StoredTask> last_task(const std::string& setting);
    /// Newest first.
    std::vector<StoredTask> all_tasks();
    void keep_task(const StoredTask& task);
    /// The digest of the settings that the ranking was made final with. Empty if it is open.
    std::string frozen_settings();

    /// From now on, decisions on this connection go to a private copy of their tables, and end with
    /// the connection. That shows a decision's effect without making anyone wait.
    void make_decisions_tentative();
    /// Writes a copy of the database, to try something out on.
    void copy_to(const std::filesystem::path& path);

private:
    friend class AccountStore;
    friend class DraftStore;
    friend class JobStore;
    friend class MarkStore;
    friend class ReceiptStore;
    friend class RequestStore;
    friend class SubmissionReader;

    enum class Access : std::uint8_t {
        read,
        read_in_steps, ///< Each statement locks the file by itself.
        write,
        keep, ///< Writes work that is already done, even if the user has asked to stop.
    };
    template <class Work> auto transact(Access access, Work work);
    void convert_old_data(const Rubric* rubric);
    /// Without shared speeds, and with any freeze that is not yet converted left empty.
    std::vector<History> stored_facts(std::span<const Store> assignments);
    [[nodiscard]] std::string code_of(const Submission& submission) const;

    std::shared_ptr<DatabaseFile> connection_;
    AssignmentId assignment_ = first_assignment;
    bool goes_by_case_ = false;
    bool trusts_emulator_ = false;
    std::string author_;
};

} // namespace espgrade
