// What the commands that run student code share.
#pragma once

#include "harness/grading/dispatch/dispatcher.hpp"
#include "harness/grading/dispatch/run_options.hpp"

namespace espgrade {

/// The command line that has this program run one of its commands, with the same `choice`.
Words own_command(const std::string& name, const PlatformChoice& choice);

/// Says what it runs on. Throws unless student code is kept from `secrets` and the task's folder,
/// or `choice` waives that.
void require_containment(const Platform& platform, const Course& course,
                         const PlatformChoice& choice, std::vector<fs::path> secrets,
                         const Notify& notify);

/// Gives `notify` a line for each of `count` results.
Batch::Listeners progress_lines(const Course& course, std::size_t count, const Notify& notify);

/// Settles the ranks on this machine, and warns if that fails.
void settle_ranks_here(Batch& batch, const Notify& notify);

/// Judges what is pending on this machine, on all its GPUs of one model, and settles the ranks.
void judge_here(const Platform& platform, const CourseFolder& folder, const RunOptions& options,
                const Notify& notify);

/// Null unless this machine has several GPUs of one model, and `submissions` are worth sharing out.
std::unique_ptr<Runner> runner_for_siblings(const Platform& platform, const fs::path& course_folder,
                                            const RunOptions& options, std::size_t submissions);

/// It keeps its files in `tasks`.
std::unique_ptr<Runner> runner_for_cluster(const fs::path& tasks, const Course& course,
                                           const RunOptions& options, Target target);

/// Judges what is pending through Slurm, and settles the ranks there.
void judge_on_cluster(const CourseFolder& folder, const RunOptions& options,
                      const RemoteMachine& destination, const Notify& notify);

/// `machine` is one of the course's, or empty. Throws an InputError.
RemoteMachine destination_for(const Course& course, const std::string& machine, bool emulate);

/// Throws an InputError if new results could not count, as the ranking was frozen with other cases,
/// flags or limits.
void require_frozen_settings(const History& history, const Course& course);

} // namespace espgrade
