#pragma once

#include "harness/grading/examiner.hpp"
#include "leaderboard/rubric/standings.hpp"
#include "leaderboard/store/store.hpp"

namespace espgrade {

/// The stored submissions that a machine can tell something new about. `is_here` accepts its
/// device.
std::vector<SubmissionHistory> pending_in(const History& history, Target target,
                                          const std::string& settings,
                                          const std::function<bool(const std::string&)>& is_here);
std::vector<SubmissionHistory> pending_on(const Machine& machine, const History& history);

/// They depend on what is stored alone, so a run that is repeated or resumed gets the same.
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

    Batch(const Platform& platform, const Course& course, Store& store, Seeds seeds, int jobs,
          Listeners listeners);

    void judge(std::span<const SubmissionHistory> submissions);
    /// Times new entrants, and those close to them, until their order can be trusted. Throws a
    /// MachineError.
    void settle_ranks();

private:
    struct FirstRound {
        Module module;
        Timing timing;
    };

    void judge_group(std::span<const SubmissionHistory> group);
    SeriesId series();
    void record(const SubmissionHistory& submission, Result result);
    void time_again(const std::map<SubmissionId, ResultId>& results, const History& history);

    const Platform& platform_;
    const Course& course_;
    Store& store_;
    int jobs_;
    Listeners listeners_;
    Examiner examiner_;
    std::optional<SeriesId> series_;
    std::mutex recording_;
    /// Spares settle_ranks() from compiling, and from one round of timing.
    std::map<SubmissionId, FirstRound> first_rounds_;
};

} // namespace espgrade
