// A way to empty one assignment's queue: on this machine's devices, or on a Slurm cluster. `grade`
// and `serve` both call start_jobs() and collect() in a loop, and each job is stored as soon as it
// has ended.
#pragma once

#include "harness/grading/dispatch/bundle.hpp"
#include "harness/grading/dispatch/run_options.hpp"
#include "leaderboard/store/job_store.hpp"

namespace espgrade {

struct RunnerOptions {
    RunOptions run;
    Notify notify;
    /// Called when a job has ended and its result is stored.
    std::function<void(const QueuedJob&, const Result&)> on_end = [](const auto&, const auto&) {};
    bool is_live = false; ///< It works for the server.
};

/// The jobs that an earlier runner has left marked as running.
struct Leftovers {
    bool are_trials = false;  ///< Otherwise, they are all but the trials.
    bool have_failed = false; ///< That runner ended by a failure, which counts against them.
};

/// Jobs other than trials need the course's lock. One thread calls, except for settle_ranks().
class QueueRunner {
public:
    QueueRunner(const QueueRunner&) = delete;
    QueueRunner& operator=(const QueueRunner&) = delete;
    virtual ~QueueRunner() = default;

    /// Later jobs go by these settings. Their digest has to be the same as before.
    void use_settings(const Course& course, const Assignment& assignment) {
        course_ = course;
        assignment_ = assignment;
    }
    /// It refers to the runner's own settings.
    [[nodiscard]] CourseFolder folder() const { return {path_, course_, assignment_, store_}; }
    /// Later jobs go by this history, so the runner need not read one until the next decision.
    void use_history(const History& history);
    /// Collects those that are on this runner's cluster, and queues the others again.
    void take_over(Leftovers leftovers);
    /// Starts as many jobs as there is room for on so many cores.
    void start_jobs(JobKinds kinds, int cores);
    /// Stores the jobs that have ended.
    virtual void collect() = 0;
    /// Whether anything but trials is running.
    [[nodiscard]] virtual bool is_grading() const = 0;
    /// Whether jobs are running in this process.
    [[nodiscard]] virtual bool has_threads() const { return false; }
    [[nodiscard]] virtual int cores_in_use() const { return 0; }
    /// Whether a job here needs the machine nearly to itself.
    [[nodiscard]] virtual bool is_run_alone_wanted() const { return false; }
    /// Ends the work that would outlive this process, for when the user has asked to stop.
    virtual void cancel() {}

    /// Times new entrants, and those close to them, until their order can be trusted. Returns false
    /// if that fails. A fault in these rounds is a verdict only for those in `judged_now`. Another
    /// thread may call this while jobs run. Throws a MachineError.
    bool settle_ranks(const CourseFolder& folder, const std::set<SubmissionId>& judged_now,
                      const std::function<bool()>& must_give_way = {});

    /// Where the results will be from.
    [[nodiscard]] virtual Machine machine(const History& history) const = 0;

protected:
    struct StartedJob {
        QueuedJob row;
        Job job;
    };

    /// What settle_ranks() wants timed in interleaved rounds.
    struct RoundsRequest {
        const CourseFolder& folder;
        const History& history;
        std::vector<SubmissionHistory> members;
        const std::set<SubmissionId>& judged_now;
        const std::function<bool()>& must_give_way;
    };

    QueueRunner(const CourseFolder& folder, RunnerOptions options)
        : path_(folder.path), course_(folder.course), assignment_(folder.assignment),
          store_(folder.store), options_(std::move(options)) {}

    [[nodiscard]] virtual std::size_t room(int cores) = 0;
    virtual void start(std::vector<StartedJob> jobs) = 0;
    virtual void adopt_job_arrays(bool /*trials*/) {}
    [[nodiscard]] virtual bool is_collecting(const QueuedJob& /*job*/) const { return false; }
    virtual RunResults time_together(const RoundsRequest& request) = 0;

    Seeds secret_seeds();
    /// Takes the job out of the queue. The result of any job but a trial has been stored.
    void end_job(const QueuedJob& job, const Result& result, double yardstick_speed = 0);

    fs::path path_;
    Course course_;
    Assignment assignment_;
    Store& store_;
    JobStore jobs_{store_};
    RunnerOptions options_;
    FrozenMethods frozen_methods_;

private:
    void follow_decisions();

    Machine machine_;
    Seeds repeatable_seeds_;
    std::optional<DecisionId> last_decision_;
};

/// It judges on `platform`, and on the other GPUs whose UUIDs are in `further_cards`.
std::unique_ptr<QueueRunner> local_runner(const CourseFolder& folder, const Platform& platform,
                                          const Words& further_cards, RunnerOptions options);
std::unique_ptr<QueueRunner> cluster_runner(const CourseFolder& folder, RemoteMachine destination,
                                            RunnerOptions options);

} // namespace espgrade
