// Works off one assignment's share of the queue. Its troubles hold up no other assignment.
#pragma once

#include "harness/grading/dispatch/queue_runner.hpp"
#include "harness/server/queue/queue_options.hpp"

#include <atomic>
#include <future>

namespace espgrade {

/// What the workers of all assignments share.
struct WorkerContext {
    fs::path folder;
    QueueOptions options;
    Notify notify;
    Notify note_trouble; ///< For one that stalls nothing. The staff's page shows the latest.
    std::atomic<bool> must_settling_wait = false;
    /// How often a worker has cancelled its work, which also cuts short that of all others.
    int cancellations = 0;
};

/// Only one thread may call. No call throws, unless the user has asked to stop: after a failure the
/// worker is stalled, and tries again later.
class AssignmentWorker {
public:
    /// A crash counts as a failure of the jobs that were running. Otherwise a submission that
    /// causes one would hold up the queue for ever.
    AssignmentWorker(WorkerContext& context, Store store, bool follows_crash)
        : context_(context), store_(std::move(store)), have_jobs_failed_(follows_crash) {}
    AssignmentWorker(const AssignmentWorker&) = delete;
    AssignmentWorker& operator=(const AssignmentWorker&) = delete;
    ~AssignmentWorker() { stop_runner(); }

    /// A change of the task, the cases, the flags or the limits stops the jobs that are running.
    void use_settings(const Course& course, const Assignment& assignment, Store store,
                      bool were_saved);
    /// Finds the machine, which takes a moment. Returns false if there was no need, or it is too
    /// soon.
    bool prepare();
    /// Stores what has ended.
    void collect();
    /// Ends the work that would outlive this process.
    void cancel();

    /// Queues again, or collects, the hand-ins that another command or runner has left running. It
    /// needs the course's lock.
    void take_over();
    /// Without the course's lock, it starts only trials.
    void start_jobs(bool has_lock, int cores);
    /// Whether the database has changed, or it is time to look anyway.
    [[nodiscard]] bool has_idle_work(Revision revision) const;
    /// Queues what is stored but not judged, or else starts to settle the close ranks. It needs the
    /// course's lock.
    void start_idle_work();

    [[nodiscard]] const std::string& name() const { return assignment_.name; }
    [[nodiscard]] bool is_ready() const { return runner_ != nullptr; }
    [[nodiscard]] bool has_taken_over() const { return has_taken_over_; }
    [[nodiscard]] bool is_grading() const { return runner_ && runner_->is_grading(); }
    [[nodiscard]] bool is_settling() const { return settling_.valid(); }
    [[nodiscard]] int cores_in_use() const { return runner_ ? runner_->cores_in_use() : 0; }
    [[nodiscard]] bool is_run_alone_wanted() const {
        return runner_ && runner_->is_run_alone_wanted();
    }

    /// What it tells the staff.
    struct Report {
        std::string machine;
        std::string device;
        bool lacks_gpu = false;
        std::string obstacle; ///< Empty unless it is stalled.
    };
    [[nodiscard]] const Report& report() const { return report_; }

private:
    void attempt(const std::function<void()>& work);
    void start_runner();
    void stop_runner();
    [[nodiscard]] bool has_threads() const {
        return settling_.valid() || (runner_ && runner_->has_threads());
    }
    void look_for_gpu();
    void note_device(const std::string& device);
    void note_result(const QueuedJob& job, const Result& result);
    bool may_take_hand_ins();
    void look_for_idle_work();
    void collect_settling();

    WorkerContext& context_;
    Store store_;
    Course course_;
    Assignment assignment_;
    Report report_;

    std::string settings_; ///< Those that the runner was made for.
    std::optional<Platform> platform_;
    std::unique_ptr<QueueRunner> runner_;
    /// Whether the hand-ins that the last runner left have been taken over.
    bool has_taken_over_ = false;
    bool have_jobs_failed_; ///< Whether that runner ended by a failure.
    /// A later freeze is made under the settings in force, so once for each is enough.
    bool has_checked_freeze_ = false;
    int seen_cancellations_ = 0;
    Seconds pause_{1};
    Clock::time_point next_try_;

    bool had_gpu_ = false;
    Seconds gpu_look_pause_{2};
    Clock::time_point next_gpu_look_ = after(gpu_look_pause_);

    Clock::time_point next_idle_look_;
    Revision settled_revision_ = 0;
    std::future<bool> settling_;
};

} // namespace espgrade
