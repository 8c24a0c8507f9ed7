#include "harness/server/queue/queue_worker.hpp"

#include "harness/grading/course_store.hpp"
#include "harness/grading/device_schedule.hpp"
#include "harness/server/live_settings.hpp"
#include "harness/server/queue/assignment_worker.hpp"
#include "harness/server/queue/queue_status.hpp"

namespace espgrade {
namespace {

constexpr Seconds queue_poll{0.02};
constexpr const char* waiting_for_repair = "waiting for the trouble to pass";

/// Shares the cores and the course's lock among the assignments' workers, and follows the settings.
class QueueWorker {
public:
    QueueWorker(const fs::path& folder, QueueOptions options, fs::path status_file,
                const Notify& notify, bool follows_crash)
        : context_{folder, std::move(options), notify,
                   [this](std::string_view trouble) {
                       status_.trouble = trouble;
                       status_.trouble_at = unix_now();
                   }},
          status_file_(std::move(status_file)),
          store_(open_store(folder, notify).of_whole_course()), have_jobs_failed_(follows_crash) {}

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
                    obstacle_ = error.what();
                    workers_.clear();
                    course_lock_.reset();
                    have_jobs_failed_ = true;
                    write_status(waiting_for_repair);
                    next_step_ = after(std::exchange(pause, std::min(2 * pause, Seconds(30))));
                }
            }
        }
        for (auto& [number, worker] : workers_) {
            worker.cancel();
        }
    }

private:
    /// What is in the queue for the workers that are ready.
    struct Load {
        std::vector<AssignmentWorker*>
            due;              ///< Those with a waiting job, in the order of the queue.
        bool is_busy = false; ///< A job is running, or waits only for its turn.
        bool has_trials = false;
        bool has_hand_ins = false;
    };

    void step() {
        const std::vector<AssignmentId> in_turn = jobs_.assignments_in_turn(unix_now());
        if (needs_fresh_settings(!in_turn.empty())) {
            read_settings();
        }
        if (obstacle_.empty()) {
            prepare_a_worker(in_turn);
        }
        for (auto& [number, worker] : workers_) {
            worker.collect();
        }

        const Load load = load_of(in_turn);
        const bool is_awaited = course_lock_ && is_course_awaited(context_.folder);
        // Settling holds the course's lock, so it must not pause while a command waits for that.
        context_.must_settling_wait = load.is_busy && !is_awaited;
        // Those are another command's jobs, and that command may have been interrupted.
        const bool has_foreign_jobs = !course_lock_ && load.has_hand_ins;
        std::string activity = "idle";
        if (!obstacle_.empty()) {
            activity = waiting_for_repair;
        } else if (!load.due.empty() || has_foreign_jobs || any_worker(is_new_runner)) {
            activity = start_jobs(load.due);
        }
        // A job that waits for its assignment to be mended does not count as work.
        if (obstacle_.empty() && !load.is_busy && Clock::now() - busy_at_ >= course_.server.idle) {
            start_idle_work();
        }
        const bool is_grading = any_worker(&AssignmentWorker::is_grading);
        const bool is_settling = any_worker(&AssignmentWorker::is_settling);
        if (!is_grading && !is_settling && (load.due.empty() || is_awaited)) {
            course_lock_.reset();
        }
        write_status(is_grading || load.has_trials ? "judging"
                     : is_settling                 ? "timing close ranks again"
                                                   : activity);
    }

    static bool is_new_runner(const AssignmentWorker& worker) {
        return worker.is_ready() && !worker.has_taken_over();
    }

    template <class Test> [[nodiscard]] bool any_worker(Test test) const {
        return std::ranges::any_of(
            workers_, [&](const auto& entry) { return std::invoke(test, entry.second); });
    }

    /// Null if the assignment has gone, or its machine is not ready.
    AssignmentWorker* ready_worker(AssignmentId assignment) {
        const auto found = workers_.find(assignment);
        return found != workers_.end() && found->second.is_ready() ? &found->second : nullptr;
    }

    Load load_of(const std::vector<AssignmentId>& in_turn) {
        Load load;
        for (const AssignmentId assignment : in_turn) {
            if (AssignmentWorker* worker = ready_worker(assignment)) {
                load.due.push_back(worker);
                load.is_busy |= worker->report().obstacle.empty();
            }
        }
        for (const QueuedJob& job : jobs_.running()) {
            if (ready_worker(job.assignment) != nullptr) {
                load.is_busy = true;
                (job.is_trial() ? load.has_trials : load.has_hand_ins) = true;
                busy_at_ = job.receipt != 0 ? Clock::now() : busy_at_;
            }
        }
        return load;
    }

    /// One at a time, as each takes a moment. Those with a waiting job go first.
    void prepare_a_worker(std::vector<AssignmentId> in_turn) {
        for (const auto& [number, worker] : workers_) {
            in_turn.push_back(number);
        }
        for (const AssignmentId assignment : in_turn) {
            if (workers_.contains(assignment) && workers_.at(assignment).prepare()) {
                return;
            }
        }
    }

    void write_status(std::string activity) {
        QueueStatus status{std::move(activity), "", false, status_.trouble, status_.trouble_at};
        std::string obstacle = obstacle_;
        std::set<std::string> machines;
        for (const auto& [number, worker] : workers_) {
            const AssignmentWorker::Report& report = worker.report();
            machines.insert(report.machine);
            status.lacks_gpu |= report.lacks_gpu;
            if (!report.device.empty()) {
                status.devices[worker.name()] = report.device;
            }
            if (!report.obstacle.empty() && obstacle_.empty()) {
                status.stalled_assignments.insert(worker.name());
                obstacle = course_.has_several() ? worker.name() + ": " + report.obstacle
                                                 : report.obstacle;
                status.activity = status.activity != "idle" ? status.activity
                                  : worker.is_ready()       ? "holding hand-ins back"
                                                            : waiting_for_repair;
            }
        }
        machines.erase("");
        status.machine = join({machines.begin(), machines.end()}, " and ");
        status.is_stalled = !obstacle.empty();
        if (status.is_stalled && (!status_.is_stalled || obstacle != told_obstacle_)) {
            context_.notify("Judging is paused: " + obstacle);
            status.trouble_at = unix_now();
        }
        status.trouble = status.is_stalled ? obstacle : status.trouble;
        told_obstacle_ = obstacle;
        status_ = status;
        if (status != written_status_ && write_queue_status(status_file_, status)) {
            written_status_ = status;
        }
    }

    /// The instructor may edit the settings and the tasks at any time. An edit of a task shows in
    /// no file's time here, so the settings are read again whenever there is work to start.
    [[nodiscard]] bool needs_fresh_settings(bool is_work_due) const {
        const bool is_unready =
            workers_.empty() || !obstacle_.empty() ||
            any_worker([](const AssignmentWorker& worker) { return !worker.is_ready(); });
        return stamp_of_settings(context_.folder) != settings_stamp_ ||
               ((is_work_due || is_unready) && Clock::now() >= next_reading_);
    }

    void read_settings() {
        SettingsStamp stamp = stamp_of_settings(context_.folder);
        const bool was_saved = stamp != settings_stamp_;
        settings_stamp_ = std::move(stamp);
        next_reading_ = after(Seconds(0.5));
        const CourseTexts earlier = course_texts_;
        try {
            course_ = read_course_again(context_.folder, course_texts_);
            obstacle_.clear();
        } catch (const InputError& error) {
            // The jobs that are running have their settings, and go on.
            obstacle_ = error.what();
            return;
        }
        if (course_texts_ != earlier) {
            write_settings_beside(status_file_, course_texts_);
        }
        std::set<AssignmentId> present;
        for (const Assignment& assignment : course_.assignments) {
            const Store own = store_of(assignment, course_, store_);
            present.insert(own.assignment());
            AssignmentWorker& worker =
                workers_.try_emplace(own.assignment(), context_, own, have_jobs_failed_)
                    .first->second;
            worker.use_settings(course_, assignment, own, was_saved);
        }
        have_jobs_failed_ = false;
        std::erase_if(workers_, [&](const auto& entry) { return !present.contains(entry.first); });
    }

    /// Returns false while another command works on the course, or waits to do so.
    bool lock_course_if_free() {
        if (is_course_awaited(context_.folder)) {
            return false;
        }
        if (!course_lock_) {
            course_lock_ = FileLock::if_free(context_.folder / lock_file_name);
            for (auto& [number, worker] : workers_) {
                if (course_lock_) {
                    worker.take_over();
                }
            }
        }
        return course_lock_.has_value();
    }

    /// Returns what the queue is waiting for, should nothing be running afterwards.
    std::string start_jobs(const std::vector<AssignmentWorker*>& due) {
        const bool has_lock = lock_course_if_free();
        for (auto& [number, worker] : workers_) {
            if (has_lock && is_new_runner(worker)) {
                worker.take_over();
            }
        }
        // While uploads keep coming, half of the cores stay free, so that each gets its receipt at
        // once.
        const int all_cores = context_.options.run.cores();
        const bool is_rush =
            all_cores > 2 && ReceiptStore(store_).has_several_since(unix_now() - 2);
        int most_cores = is_rush ? std::max(all_cores / 2, 2) : all_cores;
        if (any_worker(&AssignmentWorker::is_run_alone_wanted)) {
            most_cores = std::min(most_cores, cores_beside_run_alone());
        }
        for (AssignmentWorker* worker : due) {
            int cores = most_cores;
            for (const auto& [number, other] : workers_) {
                cores -= &other != worker ? other.cores_in_use() : 0;
            }
            worker->start_jobs(has_lock, std::max(cores, 0));
        }
        return has_lock ? "idle" : "waiting for another espgrade on this course";
    }

    /// For one assignment at a time, as a timing needs the machine to itself.
    void start_idle_work() {
        const Revision revision = store_.revision();
        const auto has_work = [&](const AssignmentWorker& worker) {
            return worker.has_idle_work(revision);
        };
        if (any_worker(&AssignmentWorker::is_settling) || !any_worker(has_work) ||
            !lock_course_if_free()) {
            return;
        }
        if (Clock::now() >= next_reading_) {
            read_settings();
        }
        for (auto& [number, worker] : workers_) {
            if (obstacle_.empty() && has_work(worker)) {
                return worker.start_idle_work();
            }
        }
    }

    WorkerContext context_;
    fs::path status_file_;
    Store store_;
    JobStore jobs_{store_};
    QueueStatus status_;
    QueueStatus written_status_;
    Clock::time_point next_step_;
    Clock::time_point busy_at_ = Clock::now();

    Course course_;
    CourseTexts course_texts_ = read_settings_beside(status_file_);
    SettingsStamp settings_stamp_;
    Clock::time_point next_reading_;
    std::string obstacle_; ///< It holds up every assignment. Empty if there is none.
    std::string told_obstacle_;

    bool have_jobs_failed_; ///< Whether the last workers ended by a failure.
    std::optional<FileLock> course_lock_;
    std::map<AssignmentId, AssignmentWorker> workers_;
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
