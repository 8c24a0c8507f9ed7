#pragma once

#include "harness/grading/dispatch/bundle.hpp"
#include "harness/grading/dispatch/runner.hpp"

namespace espgrade {

constexpr const char* lost_task_message = "Not judged: its task ended without a result.";

/// Another machine, which gets its work as bundles.
struct RemoteMachine {
    Target target = Target::gpu;
    std::string device; ///< A part of its name. Empty for any.
};

/// The setup whose results count, among the devices that match `destination`.
Setup setup_at(const RemoteMachine& destination, const Course& course, const History& history);

std::vector<SubmissionHistory> pending_at(const RemoteMachine& destination, const Course& course,
                                          const History& history);

/// By that machine's results under the current settings.
Standings standings_at(const RemoteMachine& destination, const Course& course,
                       const History& history);

std::vector<SubmissionHistory> members_of(const TimingGroup& group, const History& history);

/// Below the course's folder. It exists only while tasks are out.
fs::path tasks_folder(const fs::path& course_folder);

/// Sends bundles through a runner, and stores what comes back. Only this process writes to the
/// database. An interruption cancels the tasks; if the process dies they go on, to be collected.
class Dispatcher {
public:
    Dispatcher(const CourseFolder& folder, Runner& runner, Notify notify);

    /// Sends what is pending until nothing is, three times at most.
    void judge(const RemoteMachine& destination);
    /// Sends those of `wanted` that are pending, once.
    void judge_once(const RemoteMachine& destination, std::span<const SubmissionHistory> wanted);
    /// See Batch::mark_first_judging.
    void mark_first_judging(std::span<const SubmissionHistory> submissions);
    void settle_ranks(const RemoteMachine& destination);

private:
    void send(std::span<const SubmissionHistory> submissions, std::size_t task_size,
              SeriesOrder order);
    void collect_earlier_run(const RemoteMachine& destination);
    void send_and_collect(const RemoteMachine& destination,
                          std::span<const SubmissionHistory> pending);
    void collect(const RemoteMachine& destination);
    /// Gives the numbers of the tasks that are still out.
    std::vector<std::string> store_finished();
    void store_failure(const std::string& number, const RemoteMachine& destination);

    CourseFolder folder_;
    Runner& runner_;
    Notify notify_;
    fs::path tasks_;
    std::set<SubmissionId> judged_;
};

} // namespace espgrade
