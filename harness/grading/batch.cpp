#include "harness/grading/batch.hpp"

#include "harness/compile/platform.hpp"
#include "harness/support/digest.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/records/counting_result.hpp"

#include <fmt/core.h>

namespace espgrade {

std::vector<SubmissionHistory> pending_on(const Machine& machine, const History& history) {
    std::vector<SubmissionHistory> pending;
    std::ranges::copy_if(history.submissions, std::back_inserter(pending),
                         [&](const SubmissionHistory& submission) {
                             return needs_run(submission, machine.target, machine.setup);
                         });
    return pending;
}

Seeds seeds_of(Store& store) {
    std::vector<std::string> parts{store.secret()};
    std::ranges::transform(store.history().submissions, std::back_inserter(parts),
                           &SubmissionHistory::digest);
    std::sort(parts.begin() + 1, parts.end());
    return {parts.front(), digest_of(parts)};
}

Batch::Batch(const Platform& platform, const Assignment& assignment, Store& store, Seeds seeds,
             int jobs, Listeners listeners)
    : platform_(platform), assignment_(assignment), store_(store), jobs_(jobs),
      listeners_(std::move(listeners)), has_secret_inputs_(seeds.checked != Seeds{}.checked),
      grader_(platform, assignment, std::move(seeds), Purpose::grading, listeners_.notify,
              [this](const Timing& timing) { keep_yardstick(timing); }),
      public_runs_(platform, assignment, store, listeners_.notify) {
    follow_freeze(store.history().devices_frozen_on_single_calls());
}

void Batch::follow_freeze(const std::set<std::string>& devices_without_keeper) {
    if (devices_without_keeper.contains(platform_.machine.setup.device)) {
        grader_.timer().keep_frozen_clock();
    }
}

void Batch::keep_yardstick(const Timing& timing) {
    if (retiming_) {
        retiming_->yardstick_timings.push_back(timing);
    } else {
        store_.add_yardstick_timing(series(), timing);
    }
    listeners_.on_yardstick(timing);
}

SeriesId Batch::series() {
    if (!series_) {
        series_ = store_.add_series(platform_.machine, SeriesOrder::one_by_one, unix_now());
    }
    return *series_;
}

void Batch::record(const SubmissionHistory& submission, Result result, const Candidate& candidate) {
    result.waivers = submission.waivers;
    const std::scoped_lock lock(recording_);
    const ResultId id =
        store_.add_result(submission.id, result, result.timing.empty() ? 0 : series(), unix_now());
    if (has_secret_inputs_) {
        public_runs_.add_if_needed(id, result, candidate);
    }
    listeners_.on_result(submission, result);
}

void Batch::judge_group(std::span<const SubmissionHistory> group) {
    constexpr std::size_t most_kept_modules = 256;
    std::vector<Candidate> candidates;
    std::vector<const SubmissionHistory*> owners;
    for (const SubmissionHistory& submission : group) {
        if (Sources sources = store_.sources(submission.id); sources.empty()) {
            record(submission, {Verdict::missing, "No solution was found.", platform_.machine}, {});
        } else {
            candidates.push_back({std::move(sources), submission.waivers, submission.student});
            owners.push_back(&submission);
        }
    }
    grader_.grade(
        candidates, {small_cases(assignment_), true, jobs_}, [&](std::size_t i, Result result) {
            if (!result.timing.empty() && first_rounds_.size() < most_kept_modules) {
                FirstRound& kept =
                    first_rounds_[owners[i]->id] = {candidates[i].module, result.timing};
                kept.module.ptx = std::string(); // It can be large, and only hints need it.
            }
            record(*owners[i], std::move(result), candidates[i]);
        });
    public_runs_.run(jobs_);
}

void Batch::mark_first_judging(std::span<const SubmissionHistory> submissions) {
    for (const SubmissionHistory& submission : submissions) {
        judged_.insert(submission.id);
    }
}

void Batch::judge(std::span<const SubmissionHistory> submissions) {
    mark_first_judging(submissions);
    // A few at a time, so that scratch files stay few and an interruption loses little.
    for (const auto group : chunks_of(submissions, std::size_t{8} * jobs_)) {
        judge_group(group);
    }
}

void Batch::time_again(const TimingGroup& group) {
    const History history = store_.history();
    std::vector<const SubmissionHistory*> entrants;
    for (const auto& [id, result] : group) {
        entrants.push_back(history.submission(id));
    }
    std::vector<Module> modules(entrants.size());
    std::vector<TimedRun> measured(entrants.size());
    for_each_parallel(entrants.size(), jobs_, [&](std::size_t i) {
        if (const auto kept = first_rounds_.find(entrants[i]->id); kept != first_rounds_.end()) {
            modules[i] = kept->second.module;
            measured[i].timing = std::exchange(kept->second.timing, {});
            return;
        }
        Build build = platform_.compile(assignment_, store_.sources(entrants[i]->id));
        if (auto* module = std::get_if<Module>(&build)) {
            modules[i] = std::move(*module);
            modules[i].waivers = entrants[i]->waivers;
        } else {
            measured[i].outcome.fault = {Verdict::machine_error, "It no longer compiles here."};
        }
    });
    // This batch's own timings are a round, but only if all were in it.
    if (std::ranges::any_of(measured, [](const TimedRun& one) { return one.timing.empty(); })) {
        std::ranges::for_each(measured, [](TimedRun& one) { one.timing.clear(); });
    }

    RunResults& round = retiming_.emplace(RunResults{"", unix_now(), SeriesOrder::interleaved});
    grader_.timer().time_interleaved(modules, measured);
    for (std::size_t i = 0; i < entrants.size(); ++i) {
        const Candidate candidate{store_.sources(entrants[i]->id), entrants[i]->waivers, "",
                                  modules[i]};
        if (judged_.contains(entrants[i]->id)) {
            grader_.conclude_timing(candidate, measured[i].outcome);
        }
        Result result =
            grader_.result_of(std::move(measured[i].outcome), std::move(measured[i].timing));
        if (result.timing.empty() && judges_student(result.verdict) &&
            judged_.contains(entrants[i]->id)) {
            // Code that is right only now and then fails, as this is still its first judging.
            record(*entrants[i], std::move(result), candidate);
        } else {
            round.retimings[group.at(entrants[i]->id)] = std::move(result);
        }
    }
    store_.add_run_results(round, unix_now());
    retiming_.reset();
    public_runs_.run(jobs_);
}

void Batch::add_missing_public_runs() {
    public_runs_.add_missing(assignment_.rubric);
    public_runs_.run(jobs_);
}

bool Batch::settle_ranks() {
    return espgrade::settle_ranks(
        [&] { return standings_in(platform_.machine.setup, store_.history(), assignment_.rubric); },
        drift_limit(assignment_),
        [&](const TimingGroup& group) {
            listeners_.notify(fmt::format("timing {} in interleaved rounds",
                                          counted(group.size(), "submission")));
            time_again(group);
        });
}

} // namespace espgrade
