#pragma once

#include "harness/grading/grader.hpp"
#include "harness/grading/public_runs.hpp"
#include "leaderboard/rubric/close_ranks.hpp"
#include "leaderboard/store/store.hpp"

namespace espgrade {

/// The stored submissions that a machine can tell something new about.
std::vector<SubmissionHistory> pending_on(const Machine& machine, const History& history);

/// The seeds depend only on what is stored, so a run that is repeated or resumed gets the same.
Seeds seeds_of(Store& store);

/// Brings a course's database up to date on one machine. Each result is stored as soon as it is
/// known, so a run that is cut short loses only what it was working on.
class Batch {
public:
    struct Listeners {
        Notify notify;
        std::function<void(const SubmissionHistory&, const Result&)> on_result;
        std::function<void(const Timing&)> on_yardstick = [](const Timing&) {};
    };

    Batch(const Platform& platform, const Assignment& assignment, Store& store, Seeds seeds,
          int jobs, Listeners listeners);

    /// For a freeze that is not in this batch's own store.
    void follow_freeze(const std::set<std::string>& devices_without_keeper);
    void judge(std::span<const SubmissionHistory> submissions);
    /// Marks submissions that this command judges for the first time, here or in another process. A
    /// fault in settle_ranks() then becomes their verdict.
    void mark_first_judging(std::span<const SubmissionHistory> submissions);
    /// Times new entrants, and those close to them, until their order can be trusted; false if that
    /// fails. A fault in these rounds is a verdict only for a submission that this batch has
    /// judged. Throws a MachineError.
    bool settle_ranks();

    /// Gives the public run to each result on a student's page that lacks it.
    void add_missing_public_runs();

private:
    struct FirstRound {
        Module module;
        Timing timing;
    };

    void judge_group(std::span<const SubmissionHistory> group);
    SeriesId series();
    void record(const SubmissionHistory& submission, Result result, const Candidate& candidate);
    void keep_yardstick(const Timing& timing);
    void time_again(const TimingGroup& group);

    const Platform& platform_;
    const Assignment& assignment_;
    Store& store_;
    int jobs_;
    Listeners listeners_;
    bool has_secret_inputs_;
    Grader grader_;
    PublicRuns public_runs_;
    std::optional<SeriesId> series_;
    std::mutex recording_;
    std::set<SubmissionId> judged_;
    /// While a group is timed again: the yardstick's timings go here, and are stored with it.
    std::optional<RunResults> retiming_;
    /// Spares settle_ranks() from compiling, and from one round of timing.
    std::map<SubmissionId, FirstRound> first_rounds_;
};

} // namespace espgrade
