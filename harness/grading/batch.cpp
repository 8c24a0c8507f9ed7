#include "harness/grading/batch.hpp"

#include "harness/build/compiler.hpp"
#include "harness/support/digest.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/rubric/close_ranks.hpp"

#include <fmt/core.h>

#include <set>

namespace espgrade {

namespace {

bool awaits(const SubmissionHistory& submission, Target target, const std::string& settings,
            const std::function<bool(const std::string&)>& is_here) {
    const auto settles_it = [&](const ResultSummary& result) {
        if (result.setup.settings != settings || result.waivers != submission.waivers) {
            return result.verdict == Verdict::missing;
        }
        if (target == Target::emulated) {
            return result.verdict != Verdict::machine_error;
        }
        return result.verdict == Verdict::missing ||
               (result.target != Target::emulated && is_here(result.setup.device) &&
                judges_student(result.verdict));
    };
    return !submission.is_void && std::ranges::none_of(submission.results, settles_it);
}

} // namespace

std::vector<SubmissionHistory> pending_in(const History& history, Target target,
                                          const std::string& settings,
                                          const std::function<bool(const std::string&)>& is_here) {
    std::vector<SubmissionHistory> pending;
    std::ranges::copy_if(
        history.submissions, std::back_inserter(pending),
        [&](const auto& submission) { return awaits(submission, target, settings, is_here); });
    return pending;
}

std::vector<SubmissionHistory> pending_on(const Machine& machine, const History& history) {
    return pending_in(history, machine.target, machine.setup.settings,
                      [&](const std::string& device) { return device == machine.setup.device; });
}

Seeds seeds_of(Store& store) {
    std::vector<std::string> parts{store.secret()};
    std::ranges::transform(store.history().submissions, std::back_inserter(parts),
                           &SubmissionHistory::digest);
    std::sort(parts.begin() + 1, parts.end());
    return {parts.front(), digest_of(parts)};
}

Batch::Batch(const Platform& platform, const Course& course, Store& store, Seeds seeds, int jobs,
             Listeners listeners)
    : platform_(platform), course_(course), store_(store), jobs_(jobs),
      listeners_(std::move(listeners)),
      examiner_(platform, course, std::move(seeds), Purpose::grading,
                {listeners_.notify, [this](const Timing& timing) {
                     store_.add_yardstick_timing(series(), timing);
                     listeners_.on_yardstick(timing);
                 }}) {}

SeriesId Batch::series() {
    if (!series_) {
        series_ = store_.add_series(platform_.machine, SeriesOrder::one_by_one, unix_now());
    }
    return *series_;
}

void Batch::record(const SubmissionHistory& submission, Result result) {
    result.waivers = submission.waivers;
    const std::scoped_lock lock(recording_);
    store_.add_result(submission.id, result, result.timing.empty() ? 0 : series(), unix_now());
    listeners_.on_result(submission, result);
}

void Batch::judge_group(std::span<const SubmissionHistory> group) {
    constexpr std::size_t most_kept_modules = 256;
    const std::vector<Case> cases = small_cases(course_);
    std::vector<Candidate> faultless;
    std::vector<const SubmissionHistory*> owners;
    std::map<std::size_t, Module> undecided;
    const auto sort_out = [&](std::size_t i, Candidate candidate) {
        if (!candidate.awaits_timing() && !candidate.awaits_run_alone) {
            record(group[i], std::move(candidate.result));
            return;
        }
        const std::scoped_lock lock(recording_);
        if (candidate.awaits_run_alone) {
            undecided[i] = std::move(candidate.module);
        } else {
            faultless.push_back(std::move(candidate));
            owners.push_back(&group[i]);
        }
    };
    for_each_parallel(group.size() + 1, jobs_, [&](std::size_t task) {
        if (task == 0) {
            examiner_.prepare_timing(group.size());
            return;
        }
        const std::size_t i = task - 1;
        const Sources sources = store_.sources(group[i].id);
        sort_out(i, sources.empty()
                        ? Candidate{{Verdict::missing, "No solution was found.", platform_.machine}}
                        : examiner_.screen_among_others(sources, cases, group[i].waivers));
    });
    // Only now, since each would otherwise stop all jobs until the device is empty.
    for (auto& [i, module] : undecided) {
        listeners_.notify(fmt::format("running {} again, alone", group[i].student));
        sort_out(i, examiner_.screen_alone(std::move(module), cases));
    }
    if (faultless.size() > 1) {
        listeners_.notify(
            fmt::format("timing the {} that passed the small cases", faultless.size()));
    }
    auto owner = owners.begin();
    for (const auto row : chunks_of(std::span(faultless), examiner_.timings_in_a_row())) {
        examiner_.measure(row);
        for (const Candidate& candidate : row) {
            const Result& result = candidate.result;
            if (!result.timing.empty() && first_rounds_.size() < most_kept_modules) {
                FirstRound& kept = first_rounds_[(*owner)->id] = {candidate.module, result.timing};
                kept.module.ptx = std::string(); // It can be large, and only hints need it.
            }
            record(**owner++, result);
        }
    }
}

void Batch::judge(std::span<const SubmissionHistory> submissions) {
    // A few at a time, so that scratch files stay few and an interruption loses little.
    for (const auto group : chunks_of(submissions, std::size_t{8} * jobs_)) {
        judge_group(group);
    }
}

void Batch::time_again(const std::map<SubmissionId, ResultId>& results, const History& history) {
    std::vector<SubmissionHistory> entrants;
    std::ranges::copy_if(history.submissions, std::back_inserter(entrants),
                         [&](const auto& submission) { return results.contains(submission.id); });
    std::vector<Module> modules(entrants.size());
    std::vector<Measured> measured(entrants.size());
    for_each_parallel(entrants.size(), jobs_, [&](std::size_t i) {
        if (const auto kept = first_rounds_.find(entrants[i].id); kept != first_rounds_.end()) {
            modules[i] = kept->second.module;
            measured[i].timing = std::exchange(kept->second.timing, {});
            return;
        }
        Build build = compile(platform_, course_, store_.sources(entrants[i].id));
        if (!std::holds_alternative<Module>(build)) {
            throw MachineError(
                fmt::format("the file of {} no longer compiles here", entrants[i].student));
        }
        modules[i] = std::get<Module>(std::move(build));
    });
    // This batch's own timings are a round, but only if all were in it.
    if (std::ranges::any_of(measured, [](const Measured& one) { return one.timing.empty(); })) {
        measured.assign(entrants.size(), {});
    }

    for (std::size_t i = 0; i < entrants.size(); ++i) {
        modules[i].waivers = entrants[i].waivers;
    }
    examiner_.time_interleaved(modules, measured);
    std::map<ResultId, Timing> timings;
    for (std::size_t i = 0; i < entrants.size(); ++i) {
        if (measured[i].timing.empty()) {
            // It is right, or fast enough, only now and then.
            record(entrants[i], examiner_.result_of(std::move(measured[i].outcome)));
        } else {
            timings[results.at(entrants[i].id)] = std::move(measured[i].timing);
        }
    }
    store_.add_timings(store_.add_series(platform_.machine, SeriesOrder::interleaved, unix_now()),
                       timings);
}

void Batch::settle_ranks() {
    // New timings can bring an entrant close to another. The group then grows, at last to everyone.
    constexpr int passes_before_everyone = 2;
    constexpr int most_passes = 4;
    std::set<SubmissionId> group;
    for (int pass = 0; pass < most_passes; ++pass) {
        const History history = store_.history();
        const Standings standings = standings_in(platform_.machine.setup, history, course_.rubric);
        const auto results = unsettled_timings(standings, [&](SubmissionId entry) {
            return pass >= passes_before_everyone || group.contains(entry);
        });
        if (results.empty()) {
            return;
        }
        for (const auto& [submission, result] : results) {
            group.insert(submission);
        }
        listeners_.notify(
            fmt::format("timing {} in interleaved rounds", counted(results.size(), "submission")));
        time_again(results, history);
    }
}

} // namespace espgrade
