#pragma once

#include "harness/grading/dispatch/run_options.hpp"

namespace espgrade {

/// The command of the process that works off the queue. Users never type it.
constexpr const char* queue_command_name = "work-off-queue";

struct QueueOptions {
    RunOptions run;
    bool slurm = false;
    std::string machine; ///< Which of the course's machines the cluster is.
};

} // namespace espgrade
