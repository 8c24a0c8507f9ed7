// What the commands that run student code share.
#pragma once

#include "harness/grading/dispatch/queue_runner.hpp"

namespace espgrade {

/// Says what it runs on. Throws unless student code is kept from `secrets` and the task's folder,
/// or `choice` waives that.
void require_containment(const Platform& platform, const Assignment& assignment,
                         const PlatformChoice& choice, std::vector<fs::path> secrets,
                         const Notify& notify);

/// "ann: accepted, 3.10 Gevals/s"
std::string progress_line(const std::string& student, const Result& result, std::string_view unit);

/// The UUIDs of this machine's other GPUs of the platform's model.
Words sibling_cards(const Platform& platform);

/// Judges what is pending on this machine, on all its GPUs of one model, and settles the ranks.
/// Returns the history as it is afterwards.
History judge_here(const Platform& platform, const CourseFolder& folder, const History& before,
                   const RunOptions& options, const Notify& notify);
/// The same through Slurm.
History judge_on_cluster(const CourseFolder& folder, const RunOptions& options,
                         const RemoteMachine& destination, const Notify& notify);
/// Queues the submissions, and waits until the runner has emptied the queue.
void judge_all(QueueRunner& runner, Store& store, std::span<const SubmissionHistory> submissions,
               int cores);
/// Settles the ranks on this machine, and warns if that fails.
void settle_ranks_here(QueueRunner& runner, const std::set<SubmissionId>& judged_now,
                       const Notify& notify);

/// Judges a bundle's jobs. `on_job` gets each job's results alone, as soon as it has ended.
RunResults carry_out(
    const Bundle& bundle, const Platform& platform, const Assignment& assignment, int cores,
    const Notify& notify,
    const std::function<void(const RunResults&)>& on_job = [](const RunResults&) {});

} // namespace espgrade
