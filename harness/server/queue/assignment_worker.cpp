#include "harness/server/queue/assignment_worker.hpp"

#include "harness/grading/course_standings.hpp"
#include "harness/grading/course_store.hpp"
#include "harness/grading/dispatch/grading_run.hpp"
#include "harness/grading/dispatch/slurm_array.hpp"
#include "leaderboard/records/counting_result.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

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

} // namespace

void AssignmentWorker::attempt(const std::function<void()>& work) {
    try {
        work();
    } catch (const std::exception& error) {
        throw_if_interrupted();
        report_.obstacle = error.what();
        stop_runner();
        have_jobs_failed_ = true;
        // The pause starts short again once the last failure is long past.
        constexpr Seconds longest_pause{30};
        pause_ = Clock::now() > next_try_ + longest_pause ? Seconds(1)
                                                          : std::min(2 * pause_, longest_pause);
        next_try_ = after(pause_);
    }
}

void AssignmentWorker::use_settings(const Course& course, const Assignment& assignment, Store store,
                                    bool were_saved) {
    // The runner and its threads use the store, which reads more or less as the rubric changes.
    const std::string settings =
        fmt::format("{} {} {} {}", settings_digest(assignment), assignment.trusts_emulator,
                    assignment.rubric.goes_by_case(PartKind::correct),
                    assignment.rubric.goes_by_case(PartKind::speed));
    if (settings != settings_) {
        stop_runner();
        settings_ = settings;
        store_ = std::move(store);
    }
    if (were_saved) {
        next_try_ = next_idle_look_ = {};
    }
    course_ = course;
    assignment_ = assignment;
    if (runner_) {
        runner_->use_settings(course_, assignment_);
    }
}

bool AssignmentWorker::prepare() {
    if (runner_ || Clock::now() < next_try_) {
        return false;
    }
    attempt([&] { start_runner(); });
    return true;
}

void AssignmentWorker::start_runner() {
    const QueueOptions& queue = context_.options;
    const RunnerOptions options{
        queue.run, context_.notify,
        [this](const QueuedJob& job, const Result& result) { note_result(job, result); }, true};
    const CourseFolder folder{context_.folder, course_, assignment_, store_};
    const PlatformChoice& choice = queue.run.platform;
    if (queue.slurm) {
        require_slurm();
        runner_ = cluster_runner(
            folder,
            destination_for(assignment_, machine_for(assignment_, course_, queue), choice.emulate),
            options);
        report_.machine = "a Slurm cluster";
    } else {
        const Platform& platform = platform_.emplace(assignment_, choice);
        require_containment(platform, assignment_, choice, {context_.folder}, context_.notify);
        if (had_gpu_ && !is_real_device(platform.target())) {
            throw MachineError("the GPU has gone; `espgrade doctor` may say why");
        }
        had_gpu_ = is_card(platform.target());
        runner_ = local_runner(folder, platform, sibling_cards(platform), options);
        report_.machine = fmt::format(
            "{}; protection: {}{}", platform.machine.setup.device,
            name_of(platform.sandbox.protection()),
            platform.why_emulated.empty() ? "" : "; emulating, as " + platform.why_emulated);
        report_.lacks_gpu =
            !is_real_device(platform.target()) && !choice.emulate && !assignment_.trusts_emulator;
        note_device(platform.machine.setup.device);
    }
    runner_->take_over({.are_trials = true, .have_failed = have_jobs_failed_});
    has_taken_over_ = false;
    has_checked_freeze_ = false;
    report_.obstacle.clear();
}

/// The jobs that were running on this machine stay marked so, for the next runner to take over.
void AssignmentWorker::stop_runner() {
    context_.cancellations += has_threads() ? 1 : 0;
    if (settling_.valid()) {
        set_work_cancelled(true);
        settling_ = {};
        set_work_cancelled(false);
    }
    runner_.reset();
}

void AssignmentWorker::cancel() {
    if (runner_) {
        runner_->cancel();
    }
}

void AssignmentWorker::collect() {
    if (std::exchange(seen_cancellations_, context_.cancellations) != context_.cancellations &&
        has_threads()) {
        stop_runner();
    }
    if (runner_) {
        attempt([&] {
            runner_->collect();
            collect_settling();
            look_for_gpu();
        });
    }
}

/// A server that starts with the machine may be ready before the GPU's driver is. If so, this stops
/// the runner that emulates.
void AssignmentWorker::look_for_gpu() {
    if (!report_.lacks_gpu || Clock::now() < next_gpu_look_ || has_threads()) {
        return;
    }
    gpu_look_pause_ = std::min(2 * gpu_look_pause_, Seconds(60));
    next_gpu_look_ = after(gpu_look_pause_);
    if (is_card(Platform(assignment_, context_.options.run.platform).target())) {
        stop_runner();
    }
}

void AssignmentWorker::note_device(const std::string& device) {
    if (std::exchange(report_.device, device) == device) {
        return;
    }
    const History history = store_.history();
    if (const std::string reason = why_results_do_not_count(
            device, history, current_standings(history, assignment_, ""), assignment_);
        !reason.empty()) {
        context_.notify("warning: " + reason);
    }
}

void AssignmentWorker::note_result(const QueuedJob& job, const Result& result) {
    if (job.is_trial()) {
        return;
    }
    context_.notify(
        progress_line(course_.has_several() ? job.student + " in " + name() : job.student, result,
                      assignment_.task->unit));
    if (result.verdict == Verdict::machine_error) {
        context_.note_trouble(result.message);
    } else if (judges_student(result.verdict) && result.verdict != Verdict::missing) {
        note_device(result.machine.setup.device);
    }
}

void AssignmentWorker::take_over() {
    if (!runner_) {
        return;
    }
    attempt([&] {
        keep_task(assignment_, store_, [](std::string_view) {});
        runner_->take_over({.have_failed = std::exchange(have_jobs_failed_, false)});
        has_taken_over_ = true;
        may_take_hand_ins();
    });
}

/// Returns false if new results could not count, as the settings differ
/// from the frozen ones. Trials go on all the same.
bool AssignmentWorker::may_take_hand_ins() {
    if (!has_taken_over_) {
        return false;
    }
    try {
        if (!has_checked_freeze_ && Clock::now() >= next_try_) {
            require_frozen_settings(store_.history(), assignment_);
            has_checked_freeze_ = true;
            report_.obstacle.clear();
        }
    } catch (const InputError& error) {
        report_.obstacle = error.what();
        next_try_ = after(Seconds(0.5));
    }
    return has_checked_freeze_;
}

void AssignmentWorker::start_jobs(bool has_lock, int cores) {
    if (!runner_) {
        return;
    }
    attempt([&] {
        runner_->start_jobs(has_lock && may_take_hand_ins() ? JobKinds::all : JobKinds::trials,
                            cores);
    });
}

bool AssignmentWorker::has_idle_work(Revision revision) const {
    return runner_ && (Clock::now() >= next_idle_look_ || revision != settled_revision_);
}

void AssignmentWorker::start_idle_work() {
    if (!runner_) {
        return;
    }
    attempt([&] { look_for_idle_work(); });
}

void AssignmentWorker::look_for_idle_work() {
    // After a failure, it waits for a change or for the next look.
    settled_revision_ = store_.revision();
    next_idle_look_ = after(Seconds(60));
    if (!may_take_hand_ins()) {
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
        const auto most = static_cast<std::size_t>(context_.options.run.cores());
        JobStore(store_).add(std::span(pending).first(
            context_.options.slurm ? pending.size() : std::min(most, pending.size())));
    } else if (!unsettled_timings(standings_in(machine.setup, history, assignment_.rubric),
                                  drift_limit(assignment_))
                    .empty()) {
        // The thread has copies of the settings, which may be read again meanwhile.
        settling_ = std::async(
            std::launch::async, [this, course = course_, assignment = assignment_, store = store_,
                                 judged_now = timed_only_once(history, machine.setup)]() mutable {
                return runner_->settle_ranks({context_.folder, course, assignment, store},
                                             judged_now,
                                             [this] { return context_.must_settling_wait.load(); });
            });
    }
}

void AssignmentWorker::collect_settling() {
    if (!settling_.valid() || settling_.wait_for(Seconds(0)) != std::future_status::ready) {
        return;
    }
    try {
        if (settling_.get()) {
            return;
        }
    } catch (const MachineError& error) {
        context_.notify(std::string("warning: close ranks were not timed again: ") + error.what());
        context_.note_trouble(error.what());
    }
    settled_revision_ = store_.revision();
    next_idle_look_ = after(Seconds(600));
}

} // namespace espgrade
