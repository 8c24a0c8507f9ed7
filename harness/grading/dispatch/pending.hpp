// What is left to judge, or to time again, on a machine.
#pragma once

#include "harness/course/course.hpp"
#include "leaderboard/rubric/close_ranks.hpp"
#include "leaderboard/store/store.hpp"

namespace espgrade {

/// One assignment of an open course folder.
struct CourseFolder {
    const fs::path& path;
    const Course& course;
    const Assignment& assignment;
    Store& store; ///< The assignment's.
};

/// A machine that gets its work as bundles.
struct RemoteMachine {
    Target target{};
    std::string device; ///< A part of its name. Empty for any.
};

/// `machine` is one of the course's, or empty. Throws an InputError.
RemoteMachine destination_for(const Assignment& assignment, const std::string& machine,
                              bool emulate);

/// Of the devices that match `destination`, the one whose results count, with these settings.
Machine machine_at(const RemoteMachine& destination, const std::string& settings,
                   const History& history);

/// The stored submissions that a machine can tell something new about.
std::vector<SubmissionHistory> pending_on(const Machine& machine, const History& history);

std::vector<SubmissionHistory> members_of(const TimingGroup& group, const History& history);

/// Sorts out the runs of submissions that already have their verdict. Such a run becomes a
/// retiming, which can change the speed but not the verdict, and is dropped if the ranking is
/// final. For those in `judged_now`, which the same command has judged for the first time, a fault
/// is still a verdict.
RunResults with_retimings_apart(RunResults run_results, const History& history,
                                const std::set<SubmissionId>& judged_now = {});

/// Throws an InputError if new results could not count, as the ranking was frozen with other cases,
/// flags or limits.
void require_frozen_settings(const History& history, const Assignment& assignment);

} // namespace espgrade
