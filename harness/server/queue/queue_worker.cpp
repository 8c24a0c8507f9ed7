#include "harness/server/queue/queue_worker.hpp"

#include "harness/course/course_file.hpp"
#include "harness/grading/course_standings.hpp"
#include "harness/grading/course_store.hpp"
#include "harness/grading/dispatch/grading_run.hpp"
#include "harness/grading/dispatch/slurm_array.hpp"
#include "harness/server/live_settings.hpp"
#include "harness/server/queue/queue_status.hpp"
#include "leaderboard/records/counting_result.hpp"

#include <fmt/core.h>

#include <future>

namespace espgrade {
namespace {

constexpr Seconds queue_poll{0.02};

/// What the machine keeps failing at is tried after a minute, then after two, and so on.
bool is_due_again(const SubmissionHistory& submission, const std::string& settings, UnixTime now) {
    const auto tries = std::ranges::count_if(submission.results, [&](const ResultSummary& result) {
        return result.setup.settings == settings && result.waivers == submission.waivers;
    });
    return tries == 0 || now >= submission.results.back().judged_at +
                                    (UnixTime{30} << std::min<std::ptrdiff_t>(tries, 12));
}

/// The live hand-ins that have not yet been through the interleaved rounds.
std::set<SubmissionId> timed_only_once(const History& history, const Setup& setup) {
    std::set<SubmissionId> found;
    for (const SubmissionHistory& submission : history.submissions) {
        const ResultSummary* result = counting_result(submission, setup).result;
        if (submission.is_live && result != nullptr && result->measurement &&
            !result->measurement->interleaved && result->failed_retiming.empty()) {
            found.insert(submission.id);
        }
    }
    return found;
}

class QueueWorker {
public:
    /// A crash counts as a failure of the jobs that were running. Otherwise a submission that
    /// causes one would hold up the queue for ever.
    QueueWorker(const fs::path& folder, QueueOptions options, fs::path status_file, Notify notify,
                bool follows_crash)
        : folder_(folder), options_(std::move(options)), status_file_(std::move(status_file)),
          notify_(std::move(notify)), store_(open_store(folder, notify_)),
          have_jobs_failed_(follows_crash) {}

    /// Returns when the user has asked to stop.
    void run() {
        for (Seconds pause{1}; !was_interrupted();) {
            try {
                if (Clock::now() >= next_step_) {
                    step();
                    pause = Seconds(1);
                }
                wait_for(queue_poll);
            } catch (const std::exception& error) {
                if (!was_interrupted()) {
                    note_trouble(error.what());
                    set_activity("waiting for the trouble to pass");
                    stop_runner();
                    have_jobs_failed_ = true;
                    next_step_ = after(std::exchange(pause, std::min(2 * pause, Seconds(30))));
                }
            }
        }
        if (runner_) {
            runner_->cancel();
        }
        stop_runner();
    }

private:
    void step() {
        const bool is_due = jobs_.has_due(JobKinds::all, unix_now());
        if (needs_fresh_settings(is_due)) {
            read_settings();
        }
        if (!runner_) {
            return;
        }
        runner_->collect();
        collect_settling();
        const std::vector<QueuedJob> running = jobs_.running();
        const auto trials = std::ranges::count_if(running, &QueuedJob::is_trial);
        const bool is_busy = is_due || !running.empty();
        const bool is_awaited = course_lock_ && is_course_awaited(folder_);
        // Settling holds the course's lock, so it must not pause while a command waits for that.
        must_settling_wait_ = is_busy && !is_awaited;
        if (std::ranges::count(running, 0, &QueuedJob::receipt) < std::ssize(running)) {
            busy_at_ = Clock::now();
        }
        // Those are another command's jobs, and that command may have been interrupted.
        const bool has_foreign_jobs = !course_lock_ && trials < std::ssize(running);
        std::string activity = "idle";
        if (!has_settings_) {
            activity = "waiting for the trouble to pass";
        } else if (is_due || !has_taken_over_ || has_foreign_jobs) {
            activity = start_jobs();
        } else if (Clock::now() - busy_at_ >= course_.server.idle && !is_busy && has_idle_work()) {
            start_idle_work();
        }
        if (!runner_->is_grading() && !settling_.valid() && (!is_due || is_awaited)) {
            course_lock_.reset();
        }
        set_activity(runner_->is_grading() || trials > 0 ? "judging"
                     : settling_.valid()                 ? "timing close ranks again"
                                                         : activity);
    }

    void set_activity(std::string activity) {
        status_.activity = std::move(activity);
        if (status_ != written_status_ && write_queue_status(status_file_, status_)) {
            written_status_ = status_;
        }
    }

    void note_trouble(const std::string& trouble) {
        if (!written_status_.is_stalled || trouble != status_.trouble) {
            notify_("The queue waits: " + trouble);
            status_.trouble_at = unix_now();
        }
        status_.is_stalled = true;
        status_.trouble = trouble;
    }

    void note_device(const std::string& device) {
        if (std::exchange(status_.device, device) == device) {
            return;
        }
        const History history = store_.history();
        if (const std::string reason = why_results_do_not_count(
                device, history, current_standings(history, course_.assignment, ""),
                course_.assignment);
            !reason.empty()) {
            notify_("warning: " + reason);
        }
    }

    /// An editor may remove the file for a moment, which read_settings() then reports.
    [[nodiscard]] fs::file_time_type course_file_time() const {
        std::error_code ignored;
        return fs::last_write_time(folder_ / course_file_name, ignored);
    }

    /// The instructor may edit course.toml and the task at any time. An edit of the task shows in
    /// no file's time here, so the settings are read again whenever there is work to start.
    bool needs_fresh_settings(bool is_work_due) {
        return course_file_time() != course_written_at_ ||
               ((is_work_due || !runner_ || !has_settings_ || has_gpu_appeared()) &&
                Clock::now() >= next_reading_);
    }

    void read_settings() {
        const fs::file_time_type written_at = course_file_time();
        if (std::exchange(course_written_at_, written_at) != written_at) {
            next_idle_look_ = {};
        }
        next_reading_ = after(Seconds(0.5));
        const std::string earlier_text = course_text_;
        try {
            course_ = read_course_again(folder_, course_text_);
            has_settings_ = true;
        } catch (const InputError& error) {
            // The jobs that are running have their settings, and go on.
            has_settings_ = false;
            note_trouble(error.what());
            return set_activity("waiting for the trouble to pass");
        }
        if (course_text_ != earlier_text) {
            write_file(settings_file_beside(status_file_), course_text_);
        }
        if (const std::string settings = settings_digest(course_.assignment);
            !runner_ || settings != settings_) {
            stop_runner();
            start_runner();
            settings_ = settings;
        }
        runner_->use_settings(course_);
        status_.is_stalled = false;
    }

    void start_runner() {
        const Assignment& assignment = course_.assignment;
        const RunnerOptions options{
            options_.run, notify_,
            [this](const QueuedJob& job, const Result& result) { note_result(job, result); }, true};
        const CourseFolder folder{folder_, course_, store_};
        const PlatformChoice& choice = options_.run.platform;
        if (options_.slurm) {
            require_slurm();
            runner_ = cluster_runner(
                folder, destination_for(assignment, options_.machine, choice.emulate), options);
            status_.machine = "a Slurm cluster";
        } else {
            const Platform& platform = platform_.emplace(assignment, choice);
            require_containment(platform, assignment, choice, {folder_}, notify_);
            if (had_gpu_ && !is_real_device(platform.target())) {
                throw MachineError("the GPU has gone; `espgrade doctor` may say why");
            }
            had_gpu_ = is_card(platform.target());
            runner_ = local_runner(folder, platform, sibling_cards(platform), options);
            status_.machine = fmt::format(
                "{}; protection: {}{}", platform.machine.setup.device,
                name_of(platform.sandbox.protection()),
                platform.why_emulated.empty() ? "" : "; emulating, as " + platform.why_emulated);
            status_.lacks_gpu = !is_real_device(platform.target()) && !choice.emulate;
            note_device(platform.machine.setup.device);
        }
        runner_->take_over({.are_trials = true, .have_failed = have_jobs_failed_});
        has_taken_over_ = false;
        has_checked_freeze_ = false;
    }

    /// The jobs that were running on this machine stay marked so, for the next runner to take over.
    void stop_runner() {
        if (settling_.valid()) {
            set_work_cancelled(true);
            settling_ = {};
            set_work_cancelled(false);
        }
        runner_.reset();
        course_lock_.reset();
    }

    /// A server that starts with the machine may be ready before the GPU's driver is. If so, this
    /// stops the runner that emulates.
    bool has_gpu_appeared() {
        if (!status_.lacks_gpu || Clock::now() < next_gpu_look_) {
            return false;
        }
        gpu_look_pause_ = std::min(2 * gpu_look_pause_, Seconds(60));
        next_gpu_look_ = after(gpu_look_pause_);
        if (is_card(Platform(course_.assignment, options_.run.platform).target())) {
            stop_runner();
        }
        return !runner_;
    }

    void note_result(const QueuedJob& job, const Result& result) {
        if (job.is_trial()) {
            return;
        }
        notify_(progress_line(job.student, result, course_.assignment.task->unit));
        if (result.verdict == Verdict::machine_error) {
            status_.trouble = result.message;
            status_.trouble_at = unix_now();
        } else if (judges_student(result.verdict) && result.verdict != Verdict::missing) {
            note_device(result.machine.setup.device);
        }
    }

    /// Returns false while another command works on the course, or waits to do so.
    bool lock_course_if_free() {
        if (is_course_awaited(folder_)) {
            return false;
        }
        if (course_lock_) {
            return true;
        }
        course_lock_ = FileLock::if_free(folder_ / lock_file_name);
        if (course_lock_) {
            keep_task(course_.assignment, store_, [](std::string_view) {});
            runner_->take_over({.have_failed = std::exchange(have_jobs_failed_, false)});
            has_taken_over_ = true;
        }
        return course_lock_.has_value();
    }

    /// Returns false if new results could not count. Trials go on all the same.
    bool fits_freeze() {
        try {
            if (!has_checked_freeze_ && !status_.is_stalled) {
                require_frozen_settings(store_.history(), course_.assignment);
                has_checked_freeze_ = true;
            }
        } catch (const InputError& error) {
            note_trouble(error.what());
        }
        return has_checked_freeze_;
    }

    /// Returns what the queue is waiting for, should nothing be running afterwards.
    std::string start_jobs() {
        const bool has_lock = lock_course_if_free();
        const bool takes_hand_ins = has_lock && fits_freeze();
        // While uploads keep coming, half of the cores stay free, so that each gets its receipt at
        // once.
        const int cores = options_.run.cores();
        const bool is_rush = cores > 2 && ReceiptStore(store_).has_several_since(unix_now() - 2);
        runner_->start_jobs(takes_hand_ins ? JobKinds::all : JobKinds::trials,
                            is_rush ? std::max(cores / 2, 2) : cores);
        return takes_hand_ins ? "idle"
               : has_lock     ? "holding hand-ins back"
                              : "waiting for another espgrade on this course";
    }

    bool has_idle_work() {
        return !settling_.valid() &&
               (Clock::now() >= next_idle_look_ || store_.revision() != settled_revision_);
    }

    /// Queues what is stored but not judged, or else starts to settle the close ranks.
    void start_idle_work() {
        if (!lock_course_if_free()) {
            return;
        }
        // After a failure, it waits for a change or for the next look.
        settled_revision_ = store_.revision();
        next_idle_look_ = after(Seconds(60));
        read_settings();
        if (!has_settings_ || !lock_course_if_free() || !fits_freeze()) {
            return;
        }
        const History history = store_.history();
        const Machine machine = runner_->machine(history);
        std::vector<SubmissionHistory> pending = pending_on(machine, history);
        std::erase_if(pending, [&](const SubmissionHistory& submission) {
            return !is_due_again(submission, machine.setup.settings, unix_now());
        });
        if (!pending.empty()) {
            // A few at a time, as an upload would have to wait for their timings.
            const auto most = static_cast<std::size_t>(options_.run.cores());
            jobs_.add(std::span(pending).first(options_.slurm ? pending.size()
                                                              : std::min(most, pending.size())));
        } else if (!unsettled_timings(
                        standings_in(machine.setup, history, course_.assignment.rubric),
                        drift_limit(course_.assignment))
                        .empty()) {
            settling_ = std::async(std::launch::async, &QueueRunner::settle_ranks, runner_.get(),
                                   course_, timed_only_once(history, machine.setup),
                                   [this] { return must_settling_wait_.load(); });
        }
    }

    void collect_settling() {
        if (!settling_.valid() || settling_.wait_for(Seconds(0)) != std::future_status::ready) {
            return;
        }
        try {
            if (settling_.get()) {
                return;
            }
        } catch (const MachineError& error) {
            notify_(std::string("warning: close ranks were not timed again: ") + error.what());
            status_.trouble = error.what();
            status_.trouble_at = unix_now();
        }
        settled_revision_ = store_.revision();
        next_idle_look_ = after(Seconds(600));
    }

    fs::path folder_;
    QueueOptions options_;
    fs::path status_file_;
    Notify notify_;
    Store store_;
    JobStore jobs_{store_};
    QueueStatus status_;
    QueueStatus written_status_;
    Clock::time_point next_step_;

    Course course_;
    std::string course_text_ = read_file(settings_file_beside(status_file_), 4 * mebibyte);
    fs::file_time_type course_written_at_;
    Clock::time_point next_reading_;
    bool has_settings_ = false; ///< False while course.toml or the task cannot be read.
    std::string settings_;      ///< The digest that the runner was made for.
    /// A later freeze is made under the settings in force, so once for each is enough.
    bool has_checked_freeze_ = false;

    std::optional<FileLock> course_lock_;
    std::optional<Platform> platform_;
    std::unique_ptr<QueueRunner> runner_;
    /// Whether the hand-ins that the last runner left have been taken over.
    bool has_taken_over_ = false;
    bool have_jobs_failed_; ///< Whether that runner ended by a failure.
    bool had_gpu_ = false;
    Seconds gpu_look_pause_{2};
    Clock::time_point next_gpu_look_ = after(gpu_look_pause_);

    Clock::time_point busy_at_ = Clock::now();
    Clock::time_point next_idle_look_;
    Revision settled_revision_ = 0;
    std::atomic<bool> must_settling_wait_ = false;
    std::future<bool> settling_;
};

} // namespace

void work_off_queue(const fs::path& folder, const QueueOptions& options,
                    const fs::path& status_file, bool follows_crash, const Notify& notify) {
    try {
        // That of a server that was killed may take a moment to end.
        const FileLock only_one(folder / ".espgrade-queue.lock", LockMode::exclusive, Seconds(5),
                                [&] { notify("waiting for the last server's judging to end"); });
        QueueWorker(folder, options, status_file, notify, follows_crash).run();
    } catch (const Interrupted&) {
        return;
    }
}

} // namespace espgrade
