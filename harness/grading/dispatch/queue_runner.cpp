#include "harness/grading/dispatch/queue_runner.hpp"

#include "harness/support/digest.hpp"
#include "leaderboard/records/counting_result.hpp"
#include "leaderboard/views/profile_changes.hpp"

namespace espgrade {

void QueueRunner::take_over(Leftovers leftovers) {
    adopt_job_arrays(leftovers.are_trials);
    for (const QueuedJob& job : jobs_.running()) {
        if (job.is_trial() != leftovers.are_trials || is_collecting(job)) {
            continue;
        }
        if (leftovers.have_failed) {
            jobs_.finish(job, Verdict::machine_error, std::nullopt, unix_now());
        } else {
            jobs_.queue_again(job);
        }
    }
}

/// Reading the history takes long in a large course, and only a decision changes what is needed of
/// it here. A cluster's device is the exception, as it shows only in the first result.
void QueueRunner::follow_decisions() {
    if (jobs_.last_decision() != last_decision_ || machine_.setup.device.empty()) {
        use_history(store_.history());
    }
}

void QueueRunner::use_history(const History& history) {
    machine_ = machine(history);
    frozen_methods_ = history.frozen_methods();
    repeatable_seeds_ = seeds_of(store_.secret(), history);
    last_decision_ = history.decisions.empty() ? 0 : history.decisions.back().id;
}

/// The server's timed inputs change with each hand-in, so it need not be able to repeat them.
Seeds QueueRunner::secret_seeds() {
    return options_.is_live ? Seeds{store_.secret(), std::to_string(fresh_seed())}
                            : repeatable_seeds_;
}

void QueueRunner::start_jobs(JobKinds kinds, int cores) {
    const std::size_t most = room(cores);
    if (most == 0 || !jobs_.has_due(kinds, unix_now())) {
        return;
    }
    const std::vector<QueuedJob> rows = jobs_.start(kinds, most, unix_now());
    if (!rows.empty()) {
        follow_decisions();
    }
    std::vector<StartedJob> started;
    for (const QueuedJob& row : rows) {
        if (row.is_trial()) {
            started.push_back({row,
                               {.sources = ReceiptStore(store_).trial_sources(row.receipt),
                                .wants_profile = row.wants_profile}});
            continue;
        }
        const SubmissionHistory submission = store_.submission(row.submission);
        if (needs_run(submission, machine_.target, machine_.setup)) {
            started.push_back(
                {row, {store_.sources(submission.id), submission.waivers, row.student}});
        } else {
            // It is void, or was judged since it joined the queue, or was handed in before.
            jobs_.finish(row,
                         submission.is_void
                             ? Verdict::missing
                             : counting_result(submission, machine_.setup).result->verdict,
                         std::nullopt, unix_now());
        }
    }
    start(std::move(started));
}

void QueueRunner::end_job(const QueuedJob& job, const Result& result, double yardstick_speed) {
    std::optional<PublicRun> trial =
        job.is_trial() ? std::optional(PublicRun{result, yardstick_speed}) : std::nullopt;
    if (trial && trial->result.profile) {
        if (const std::optional<Profile> before =
                ReceiptStore(store_).profile_before(job.receipt)) {
            trial->result.profile->changes = changes_between(*before, *trial->result.profile);
        }
    }
    jobs_.finish(job, result.verdict, trial, unix_now());
    options_.on_end(job, result);
}

bool QueueRunner::settle_ranks(const CourseFolder& folder, const std::set<SubmissionId>& judged_now,
                               const std::function<bool()>& must_give_way) {
    History history;
    return espgrade::settle_ranks(
        [&] {
            history = store_.history();
            return standings_in(machine(history).setup, history, folder.assignment.rubric);
        },
        drift_limit(folder.assignment),
        [&](const TimingGroup& group) {
            // The server settles ranks in a second thread, which must not change the runner.
            if (!options_.is_live) {
                use_history(history);
            }
            RunResults timed = time_together(
                {folder, history, members_of(group, history), judged_now, must_give_way});
            store_.add_run_results(with_retimings_apart(std::move(timed), history, judged_now),
                                   unix_now());
        });
}

} // namespace espgrade
