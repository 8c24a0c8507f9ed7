#include "harness/server/queue/queue_worker.hpp"

#include "harness/course/course_file.hpp"
#include "harness/grading/course_standings.hpp"
#include "harness/grading/course_store.hpp"
#include "harness/server/live_settings.hpp"
#include "harness/server/queue/queue_status.hpp"
#include "leaderboard/records/counting_result.hpp"

namespace espgrade {
namespace {

constexpr Seconds queue_poll{0.04};

/// While it exists, anything that joins the queue cancels the work in hand.
class GiveWayToQueue {
public:
    explicit GiveWayToQueue(Store& store)
        : watcher_([&store](const std::stop_token& stop) { watch(store, stop); }) {}
    GiveWayToQueue(const GiveWayToQueue&) = delete;
    GiveWayToQueue& operator=(const GiveWayToQueue&) = delete;
    ~GiveWayToQueue() {
        watcher_.request_stop();
        watcher_.join();
        set_work_cancelled(false);
    }

private:
    static void watch(Store& store, const std::stop_token& stop) {
        try {
            while (!stop.stop_requested() && !ReceiptStore(store).has_due(unix_now())) {
                std::this_thread::sleep_for(queue_poll);
            }
            set_work_cancelled(true);
        } catch (const std::exception&) {
            set_work_cancelled(true); // The queue's own next look meets the error, and reports it.
        }
    }

    std::jthread watcher_;
};

/// While hand-ins keep coming, half of the cores are left free, so that each gets its receipt at
/// once.
bool is_rush(std::span<const Receipt> open) {
    const UnixTime since = unix_now() - 2;
    return std::ranges::count_if(
               open, [&](const Receipt& receipt) { return receipt.submitted_at >= since; }) > 1;
}

/// What the machine keeps failing at is tried after a minute, then after two, and so on.
bool is_due_again(const SubmissionHistory& submission, const std::string& settings, UnixTime now) {
    const auto tries = std::ranges::count_if(submission.results, [&](const ResultSummary& result) {
        return result.setup.settings == settings && result.waivers == submission.waivers;
    });
    return tries == 0 || now >= submission.results.back().judged_at +
                                    (UnixTime{30} << std::min<std::ptrdiff_t>(tries, 12));
}

/// The live hand-ins that have not yet been through the interleaved rounds.
std::vector<SubmissionHistory> timed_only_once(const History& history, const Setup& setup) {
    std::vector<SubmissionHistory> found;
    for (const SubmissionHistory& submission : history.submissions) {
        const ResultSummary* result = counting_result(submission, setup).result;
        if (submission.is_live && result != nullptr && result->measurement &&
            !result->measurement->interleaved && result->failed_retiming.empty()) {
            found.push_back(submission);
        }
    }
    return found;
}

class QueueWorker {
public:
    QueueWorker(const fs::path& folder, QueueOptions options, fs::path status_file, Notify notify)
        : folder_(folder), options_(std::move(options)), status_file_(std::move(status_file)),
          notify_(std::move(notify)), store_(open_store(folder, notify_)) {}

    /// Ends by throwing Interrupted.
    [[noreturn]] void run(bool follows_crash) {
        // A crash counts as a failure, or a submission that causes one would hold up the queue for
        // ever.
        has_started_ = follows_crash;
        for (Seconds pause{1};;) {
            throw_if_interrupted();
            try {
                step();
                pause = Seconds(1);
            } catch (const Interrupted&) {
                // Idle work has given way to the queue, unless the user asked to stop.
                next_idle_look_ = {};
            } catch (const std::exception& error) {
                throw_if_interrupted();
                note_trouble(error.what());
                set_activity("waiting for the trouble to pass");
                machine_.reset();
                wait_for(pause);
                pause = std::min(2 * pause, Seconds(30));
            }
        }
    }

private:
    [[nodiscard]] CourseFolder open_course() { return {folder_, course_, store_}; }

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

    void note_device(const std::string& device, const History& history) {
        if (std::exchange(status_.device, device) == device) {
            return;
        }
        if (const std::string reason = why_results_do_not_count(
                device, history, current_standings(history, course_.assignment, ""),
                course_.assignment);
            !reason.empty()) {
            notify_("warning: " + reason);
        }
    }

    /// The instructor may edit course.toml and the task at any time.
    void prepare_machine() {
        course_written_at_ = fs::last_write_time(folder_ / course_file_name);
        const std::string earlier_text = course_text_;
        course_ = read_course_again(folder_, course_text_);
        if (course_text_ != earlier_text) {
            write_file(settings_file_beside(status_file_), course_text_);
        }
        if (const std::string settings = settings_digest(course_.assignment);
            !machine_ || settings != settings_) {
            machine_ = options_.slurm ? cluster(course_, options_, notify_)
                                      : this_machine(open_course(), options_.run, notify_);
            settings_ = settings;
            has_checked_freeze_ = false;
            status_.machine = machine_->description();
            status_.lacks_gpu =
                machine_->target() == Target::emulated && !options_.run.platform.emulate;
            if (!options_.slurm) {
                const History history = store_.history();
                note_device(machine_->setup(course_, history).device, history);
            }
        }
        if (had_gpu_ && machine_->target() != Target::gpu &&
            course_.assignment.track != Track::cpu) {
            throw MachineError("the GPU has gone; `espgrade doctor` may say why");
        }
        had_gpu_ = machine_->target() == Target::gpu;
        status_.is_stalled = false;
    }

    /// A server that starts with the machine may be ready before the GPU's driver is.
    bool has_gpu_appeared() {
        if (!status_.lacks_gpu || Clock::now() < next_gpu_look_) {
            return false;
        }
        gpu_look_pause_ = std::min(2 * gpu_look_pause_, Seconds(60));
        next_gpu_look_ = after(gpu_look_pause_);
        return Platform(course_.assignment, options_.run.platform).target() == Target::gpu;
    }

    void step() {
        if (!machine_ || has_gpu_appeared()) {
            machine_.reset();
            // What is running now was cut short: by the last server's end, or by this one's
            // trouble.
            has_started_ ? receipts_.fail_running(unix_now()) : receipts_.queue_running_again();
            has_started_ = true;
            prepare_machine();
        }
        if (fs::last_write_time(folder_ / course_file_name) != course_written_at_) {
            prepare_machine();
            next_idle_look_ = {};
        }
        if (receipts_.has_due(unix_now())) {
            prepare_machine();
            judge_next_group();
            busy_at_ = Clock::now();
        } else if (Clock::now() - busy_at_ >= course_.server.idle && has_idle_work()) {
            prepare_machine();
            do_idle_work();
        }
        if (!receipts_.has_due(unix_now())) {
            set_activity("idle");
        }
        // It also lets in a command that waits for the course's lock.
        wait_for(queue_poll);
    }

    /// Empty while another command works on the course.
    std::optional<FileLock> try_to_lock_course() {
        std::optional<FileLock> lock = FileLock::if_free(folder_ / lock_file_name);
        if (lock) {
            keep_task(course_.assignment, store_, [](std::string_view) {});
        }
        return lock;
    }

    /// False if new results could not count. Trials go on all the same.
    bool fits_freeze() {
        try {
            if (!has_checked_freeze_) {
                require_frozen_settings(store_.history(), course_);
            }
            has_checked_freeze_ = true;
        } catch (const InputError& error) {
            note_trouble(error.what());
        }
        return has_checked_freeze_;
    }

    void judge_next_group() {
        std::optional<FileLock> lock = try_to_lock_course();
        const std::vector<Receipt> open = receipts_.open();
        const std::size_t most =
            std::max<std::size_t>(machine_->group_size() / (is_rush(open) ? 2 : 1), 1);
        const bool has_hand_ins =
            std::ranges::count(open, ReceiptKind::hand_in, &Receipt::kind) > 0;
        const bool takes_hand_ins = lock && has_hand_ins && fits_freeze();
        std::vector<Receipt> hand_ins;
        std::vector<PublicJob> jobs;
        for (const Receipt& receipt : receipts_.start(most, takes_hand_ins, unix_now())) {
            if (receipt.kind == ReceiptKind::trial) {
                jobs.push_back({receipt, receipts_.trial_sources(receipt.id)});
            } else {
                hand_ins.push_back(receipt);
            }
        }
        if (hand_ins.empty() && jobs.empty()) {
            set_activity(lock ? "holding hand-ins back"
                              : "waiting for another espgrade on this course");
            return wait_for(Seconds(0.5));
        }
        set_activity("judging");
        judge_hand_ins(hand_ins);
        lock.reset();
        if (jobs.empty()) {
            return;
        }
        machine_->run_in_public(open_course(), jobs, [&](std::size_t i, const PublicRun& run) {
            receipts_.finish(jobs[i].receipt, run.result.verdict, run, unix_now());
        });
    }

    void judge_hand_ins(std::span<const Receipt> hand_ins) {
        if (hand_ins.empty()) {
            return;
        }
        History history = store_.history();
        std::vector<SubmissionHistory> pending =
            pending_on({machine_->target(), machine_->setup(course_, history)}, history);
        std::erase_if(pending, [&](const SubmissionHistory& submission) {
            return std::ranges::find(hand_ins, submission.id, &Receipt::submission) ==
                   hand_ins.end();
        });
        if (!pending.empty()) {
            machine_->judge(open_course(), pending);
            history = store_.history();
        }
        const Setup setup = machine_->setup(course_, history);
        for (const Receipt& receipt : hand_ins) {
            const SubmissionHistory& submission = *history.submission(receipt.submission);
            const Result result = latest_result(submission, setup);
            if (options_.slurm && judges_student(result.verdict) &&
                result.verdict != Verdict::missing) {
                note_device(result.machine.setup.device, history);
            }
            receipts_.finish(receipt, result.verdict, std::nullopt, unix_now());
            if (result.verdict == Verdict::machine_error) {
                status_.trouble = result.message;
                status_.trouble_at = unix_now();
            }
        }
    }

    Result latest_result(const SubmissionHistory& submission, const Setup& setup) {
        if (submission.is_void) {
            return {Verdict::missing};
        }
        if (submission.results.empty()) {
            return {Verdict::machine_error, lost_task_message};
        }
        return store_.result(needs_run(submission, machine_->target(), setup)
                                 ? submission.results.back().id
                                 : counting_result(submission, setup).result->id);
    }

    bool has_idle_work() {
        return Clock::now() >= next_idle_look_ || store_.revision() != settled_revision_;
    }

    /// One group of what is stored but not judged, or else the close ranks.
    void do_idle_work() {
        const std::optional<FileLock> lock = try_to_lock_course();
        if (!lock) {
            return wait_for(Seconds(0.2));
        }
        // After a failure, it waits for a change or for the next look.
        settled_revision_ = store_.revision();
        next_idle_look_ = after(Seconds(60));
        if (!fits_freeze()) {
            return;
        }
        const History history = store_.history();
        const Setup setup = machine_->setup(course_, history);
        std::vector<SubmissionHistory> pending = pending_on({machine_->target(), setup}, history);
        std::erase_if(pending, [&](const SubmissionHistory& submission) {
            return !is_due_again(submission, setup.settings, unix_now());
        });
        pending.resize(std::min(pending.size(), machine_->group_size()));
        const GiveWayToQueue giving_way(store_);
        if (!pending.empty()) {
            set_activity("judging stored work that has no verdict yet");
            machine_->judge(open_course(), pending);
        } else if (!unsettled_timings(standings_in(setup, history, course_.assignment.rubric),
                                      drift_limit(course_.assignment))
                        .empty()) {
            set_activity("timing close ranks again");
            machine_->settle_ranks(open_course(), timed_only_once(history, setup));
            settled_revision_ = store_.revision();
            next_idle_look_ = after(Seconds(600));
        }
    }

    fs::path folder_;
    QueueOptions options_;
    fs::path status_file_;
    Notify notify_;
    Store store_;
    ReceiptStore receipts_{store_};
    Course course_;
    std::string course_text_ = read_file(settings_file_beside(status_file_), 4 * mebibyte);
    fs::file_time_type course_written_at_;
    std::string settings_;
    std::unique_ptr<JudgingMachine> machine_;
    bool has_started_ = false;
    /// A later freeze is made under the settings in force, so once for each is enough.
    bool has_checked_freeze_ = false;
    bool had_gpu_ = false;
    Seconds gpu_look_pause_{2};
    Clock::time_point next_gpu_look_ = after(gpu_look_pause_);
    QueueStatus status_;
    QueueStatus written_status_;
    Clock::time_point busy_at_ = Clock::now();
    Clock::time_point next_idle_look_;
    Revision settled_revision_ = 0;
};

} // namespace

void work_off_queue(const fs::path& folder, const QueueOptions& options,
                    const fs::path& status_file, bool follows_crash, const Notify& notify) {
    try {
        // That of a server that was killed may take a moment to end.
        const FileLock only_one(folder / ".espgrade-queue.lock", LockMode::exclusive, Seconds(5),
                                [&] { notify("waiting for the last server's judging to end"); });
        QueueWorker(folder, options, status_file, notify).run(follows_crash);
    } catch (const Interrupted&) {
        return;
    }
}

} // namespace espgrade
