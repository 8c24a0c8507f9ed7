#pragma once

#include "harness/course/course.hpp"
#include "harness/grading/dispatch/run_options.hpp"

namespace espgrade {

/// The command of the process that works off the queue. Users never type it.
constexpr const char* queue_command_name = "work-off-queue";

struct QueueOptions {
    RunOptions run;
    bool slurm = false;
    std::string machine; ///< Which of the course's machines the cluster is.
};

/// Among several assignments, the machine that the server was given is only for those that name
/// any.
inline std::string machine_for(const Assignment& assignment, const Course& course,
                               const QueueOptions& options) {
    return course.has_several() && assignment.rubric.machines.empty() ? "" : options.machine;
}

} // namespace espgrade
