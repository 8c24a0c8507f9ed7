#pragma once

#include "harness/dispatch/bundle.hpp"
#include "harness/dispatch/retimings.hpp"
#include "harness/dispatch/runner.hpp"

namespace espgrade {

/// A machine that is not at hand.
struct Destination {
    Target target = Target::gpu;
    std::string device; ///< A part of its name. Empty for any.
};

/// The standings take one device, so of several that fit the destination this is the one that
/// counts.
Setup setup_at(const Destination& destination, const Course& course, const History& history);

std::vector<SubmissionHistory> pending_at(const Destination& destination, const Course& course,
                                          const History& history);

/// By that machine's results under the current settings.
Standings standings_at(const Destination& destination, const Course& course,
                       const History& history);

std::vector<SubmissionHistory> members_of(const TimingGroup& group, const History& history);

/// Below the course's folder. It exists only while tasks are out.
fs::path tasks_folder(const fs::path& course_folder);

/// Sends bundles through a runner, and stores what comes back. Only this process writes to the
/// database. An interruption cancels the tasks; if the process dies they go on, to be collected.
class Dispatcher {
public:
    Dispatcher(const CourseFolder& folder, Runner& runner, Notify notify);

    /// Until nothing is pending, or three times.
    void judge(const Destination& destination);
    void settle_ranks(const Destination& destination);

private:
    void send(std::span<const SubmissionHistory> submissions, std::size_t task_size,
              SeriesOrder order);
    void collect(const Destination& destination);
    /// Gives the numbers of the tasks that are still out.
    std::vector<std::string> store_finished();
    void store_failure(const std::string& number, const Destination& destination);

    CourseFolder folder_;
    Runner& runner_;
    Notify notify_;
    fs::path tasks_;
    std::set<SubmissionId> judged_;
};

} // namespace espgrade
