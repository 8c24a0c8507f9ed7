#include "harness/grading/dispatch/grading_run.hpp"

#include "harness/grading/job_pool.hpp"
#include "harness/grading/secret_inputs.hpp"
#include "harness/grading/student_page.hpp"
#include "harness/judge/result_of.hpp"
#include "harness/support/progress.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// Shows how many of `count` results are there. In a small class, each also gets a line.
struct Progress {
    const Notify& notify;
    std::string unit;
    std::size_t count = 0;
    std::size_t judged = 0;
    ProgressBar bar{"judging", notify};

    void add(const std::string& student, const Result& result) {
        constexpr std::size_t most_lines = 30;
        judged = std::min(judged + 1, count);
        if (count <= most_lines || !judges_student(result.verdict)) {
            notify(fmt::format("[{}/{}] {}", judged, count, progress_line(student, result, unit)));
        }
        bar.show(judged, count);
    }
    RunnerOptions for_runner(const RunOptions& options) {
        return {options, notify,
                [this](const QueuedJob& job, const Result& result) { add(job.student, result); }};
    }
};

std::set<SubmissionId> ids_of(std::span<const SubmissionHistory> submissions) {
    std::set<SubmissionId> ids;
    std::ranges::transform(submissions, std::inserter(ids, ids.end()), &SubmissionHistory::id);
    return ids;
}

/// A result on a student's page lacks its run on the public inputs if the machine failed at that
/// run, or if release 1.0 stored the result.
void add_missing_public_runs(const Platform& platform, const CourseFolder& folder,
                             const History& history, int cores, const Notify& notify) {
    const Assignment& assignment = folder.assignment;
    Store& store = folder.store;
    std::set<ResultId> seen;
    std::vector<ResultId> ids;
    std::vector<Job> jobs;
    for (const Standing& row :
         standings_in(platform.machine.setup, history, assignment.rubric).rows) {
        for (const Score* score : {row.best ? &*row.best : nullptr, later_failure_of(row)}) {
            if (score == nullptr || !score->result ||
                score->result->setup != platform.machine.setup ||
                !seen.insert(score->result->id).second || store.public_result(score->result->id)) {
                continue;
            }
            if (const Result graded = store.result(score->result->id); needs_public_run(graded)) {
                ids.push_back(score->result->id);
                jobs.push_back({store.sources(score->submission), graded.waivers, "",
                                cases_for_public_run(graded, assignment)});
            }
        }
    }
    if (!jobs.empty()) {
        notify(fmt::format("running {} on the public inputs, for the students' pages",
                           counted(jobs.size(), "submission")));
        run_jobs(std::make_shared<Grader>(platform, assignment), jobs, cores,
                 [&](std::size_t i, const Facts& facts) {
                     if (facts.result.verdict != Verdict::machine_error) {
                         store.add_public_result(ids[i], facts.result);
                     }
                 });
    }
}

/// Times those of the bundle's jobs that have a speed again, in rounds.
void add_rounds(Grader& grader, std::map<SubmissionId, JobInRounds> timed, int cores,
                RunResults& run_results) {
    std::vector<JobInRounds> entrants;
    entrants.reserve(timed.size());
    for (auto& [id, entrant] : timed) {
        entrants.push_back(std::move(entrant));
    }
    Rounds rounds = grader.time_together(std::move(entrants), cores);
    std::ranges::move(rounds.yardstick_timings, std::back_inserter(run_results.yardstick_timings));
    auto facts = rounds.facts.begin();
    for (const auto& [id, entrant] : timed) {
        if (Result& result = run_results.results.at(id); facts->result.timing.empty()) {
            add_facts(id, std::move(*facts), run_results);
        } else {
            result.timing = std::move(facts->result.timing);
            set_case_seconds(result.cases, result.timing);
        }
        ++facts;
    }
}

} // namespace

void require_containment(const Platform& platform, const Assignment& assignment,
                         const PlatformChoice& choice, std::vector<fs::path> secrets,
                         const Notify& notify) {
    const Protection protection = platform.sandbox.protection();
    if (protection == Protection::none && choice.protection != Protection::none) {
        throw MachineError("no sandbox works here, so student code could read and change your "
                           "files. `espgrade doctor` says why; `--sandbox none` grades anyway");
    }
    secrets.push_back(platform.runtime.work_folder());
    if (!assignment.task_folder.empty()) {
        secrets.push_back(assignment.task_folder);
    }
    // The cache holds such a task's compiled yardstick.
    if (const fs::path cache = user_cache_folder();
        !assignment.task->is_built_in && !cache.empty()) {
        secrets.push_back(cache);
    }
    for (const fs::path& secret : secrets) {
        const std::optional<fs::path> open_folder = platform.sandbox.exposure_of(secret);
        if (open_folder && protection != Protection::none) {
            throw InputError(fmt::format("{} lies in {}, which student code can read; move it",
                                         secret.string(), open_folder->string()));
        }
    }
    notify(fmt::format("Grading on: {}. Protection: {}{}.", platform.machine.setup.device,
                       name_of(protection), protection == Protection::none ? "" : " with seccomp"));
    if (!is_real_device(platform.target())) {
        notify(fmt::format("Emulating, as {}: {}.", platform.why_emulated,
                           assignment.trusts_emulator
                               ? "this assignment takes those verdicts as final"
                               : "the verdicts are provisional, and nothing is timed"));
    }
}

std::string progress_line(const std::string& student, const Result& result, std::string_view unit) {
    const std::string& failing_case = result.feedback.failing_case;
    const std::string detail =
        !result.timing.empty()
            ? fmt::format(", {} {}", speed_text(speed_of(result.timing).value), unit)
        : !judges_student(result.verdict) ? ". " + result.message
        : !failing_case.empty()           ? ", in case " + failing_case
                                          : "";
    return fmt::format("{}: {}{}", student, name_of(result.verdict), detail);
}

Words sibling_cards(const Platform& platform) {
    Words cards = platform.gpu ? platform.gpu->siblings : Words();
    std::erase_if(cards, [&](const std::string& card) { return card == platform.gpu->uuid; });
    return cards;
}

void judge_all(QueueRunner& runner, Store& store, std::span<const SubmissionHistory> submissions,
               int cores) {
    JobStore jobs(store);
    try {
        runner.take_over({.are_trials = false});
        jobs.add(submissions);
        while (runner.is_grading() || jobs.has_due(JobKinds::without_receipt, unix_now())) {
            runner.start_jobs(JobKinds::without_receipt, cores);
            wait_for(pool_poll);
            runner.collect();
        }
    } catch (const std::exception&) {
        if (was_interrupted()) {
            runner.cancel();
        }
        // Ctrl-C reaches other programs too, such as squeue, whose failure may then come first.
        throw_if_interrupted();
        throw;
    }
}

void settle_ranks_here(QueueRunner& runner, const std::set<SubmissionId>& judged_now,
                       const Notify& notify) {
    if (!runner.settle_ranks(runner.folder(), judged_now)) {
        notify(
            "warning: some ranks are still unsettled, as the speeds keep moving. `espgrade grade` "
            "times them again.");
    }
}

History judge_here(const Platform& platform, const CourseFolder& folder, const History& before,
                   const RunOptions& options, const Notify& notify) {
    const std::vector<SubmissionHistory> pending = pending_on(platform.machine, before);
    notify(pending.empty() ? "Nothing new to judge."
                           : counted(pending.size(), "submission") + " to judge.");
    Progress progress{notify, folder.assignment.task->unit, pending.size()};
    const auto runner = local_runner(folder, platform, {}, progress.for_runner(options));
    runner->use_history(before);
    // Each further card needs problems of its own, which a few submissions are not worth.
    const Words siblings = sibling_cards(platform);
    std::vector<SubmissionHistory> left = pending;
    if (!siblings.empty() && pending.size() > 2 * (siblings.size() + 1)) {
        judge_all(*local_runner(folder, platform, siblings, progress.for_runner(options)),
                  folder.store, pending, options.cores());
        // Somebody else may be using one of those cards, so the first one gets what has failed.
        const History history = folder.store.history();
        left = pending_on(platform.machine, history);
        runner->use_history(history);
    }
    judge_all(*runner, folder.store, left, options.cores());
    settle_ranks_here(*runner, ids_of(pending), notify);
    History after = folder.store.history();
    add_missing_public_runs(platform, folder, after, options.cores(), notify);
    return after;
}

History judge_on_cluster(const CourseFolder& folder, const RunOptions& options,
                         const RemoteMachine& destination, const Notify& notify) {
    constexpr int most_tries = 3;
    Progress progress{notify, folder.assignment.task->unit};
    const auto runner = cluster_runner(folder, destination, progress.for_runner(options));
    std::set<SubmissionId> judged_now;
    for (int tries = 0; tries < most_tries; ++tries) {
        const History history = folder.store.history();
        const std::vector<SubmissionHistory> pending =
            pending_on(runner->machine(history), history);
        // The first try runs in any case, to collect what an earlier command has sent.
        if (tries > 0 && pending.empty()) {
            break;
        }
        runner->use_history(history);
        progress.count += pending.size();
        judged_now.merge(ids_of(pending));
        judge_all(*runner, folder.store, pending, options.cores());
    }
    if (!runner->settle_ranks(folder, judged_now)) {
        throw MachineError("the ranks could not be settled; is `minutes` under [slurm] enough?");
    }
    return folder.store.history();
}

RunResults carry_out(const Bundle& bundle, const Platform& platform, const Assignment& assignment,
                     int cores, const Notify& notify,
                     const std::function<void(const RunResults&)>& on_job) {
    RunResults all{bundle.name, unix_now(), bundle.order};
    std::mutex yardstick_mutex;
    const auto grader = std::make_shared<Grader>(
        platform, as_timed_on(platform.machine, assignment, bundle.frozen_methods),
        GraderOptions{Purpose::grading, bundle.seeds, notify, [&](const Timing& timing) {
                          const std::scoped_lock lock(yardstick_mutex);
                          all.yardstick_timings.push_back(timing);
                      }});
    std::vector<SubmissionId> ids;
    std::vector<Job> jobs;
    for (const auto& [id, job] : bundle.jobs) {
        ids.push_back(id);
        // A student may have several submissions in one bundle.
        jobs.emplace_back(job).name = fmt::format("{} ({})", job.name, id);
    }
    Progress progress{notify, assignment.task->unit, jobs.size()};
    std::map<SubmissionId, JobInRounds> timed;
    run_jobs(grader, jobs, cores, [&](std::size_t i, const Facts& facts) {
        RunResults own{fmt::format("{}-{}", bundle.name, ids[i]), unix_now()};
        if (!facts.result.timing.empty()) {
            const std::scoped_lock lock(yardstick_mutex);
            own.yardstick_timings = {all.yardstick_timings.back()};
            timed[ids[i]] = {jobs[i], true, facts.result.timing};
            timed[ids[i]].job.module = facts.module;
        }
        add_facts(ids[i], facts, own);
        add_facts(ids[i], facts, all);
        on_job(own);
        progress.add(jobs[i].name, facts.result);
    });
    if (bundle.order == SeriesOrder::interleaved && !timed.empty()) {
        notify(fmt::format("timing {} in interleaved rounds", counted(timed.size(), "submission")));
        add_rounds(*grader, std::move(timed), cores, all);
    }
    return all;
}

} // namespace espgrade
