// What the commands that run student code share.
#pragma once

#include "harness/cli/commands.hpp"
#include "harness/grading/dispatch/dispatcher.hpp"

namespace espgrade {

/// Says what it runs on. Throws unless student code is kept from `secrets` and the task's folder,
/// or `choice` waives that.
void require_containment(const Platform& platform, const Course& course,
                         const PlatformChoice& choice, std::vector<fs::path> secrets);

/// Prints a line for each of `count` results.
Batch::Listeners progress_lines(const Course& course, std::size_t count);

/// Settles the ranks on this machine, and warns if that fails.
void settle_ranks_here(Batch& batch);

/// Judges what is pending on this machine, on all its GPUs of one model, and settles the ranks.
void judge_here(const Platform& platform, const CourseFolder& folder, const RunOptions& options);

/// Judges what is pending through Slurm, and settles the ranks there.
void judge_on_cluster(const CourseFolder& folder, const RunOptions& options,
                      const RemoteMachine& destination);

/// `machine` is one of the course's, or empty. Throws an InputError.
RemoteMachine destination_for(const Course& course, const std::string& machine, bool emulate);

/// Throws an InputError if new results could not count, as the ranking was frozen with other cases,
/// flags or limits.
void require_frozen_settings(const History& history, const Course& course);

} // namespace espgrade
