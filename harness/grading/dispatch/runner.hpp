// Who carries out bundles: a cluster, or this machine's GPUs. Task N of a folder runs
//
//   espgrade work task-N.json --output result-N.json > log-N.txt
#pragma once

#include "harness/course/course.hpp"
#include "harness/support/text.hpp"

namespace espgrade {

/// `kind` is "task", "result" or "log".
fs::path task_file(const fs::path& folder, std::string_view kind, std::string_view number);

class Runner {
public:
    Runner() = default;
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;
    virtual ~Runner() = default;

    /// How many submissions to put in one task.
    [[nodiscard]] virtual std::size_t task_size(std::size_t submissions) const = 0;
    virtual void start(std::size_t tasks) = 0;
    /// Whether a task may still finish, also one that an earlier run of espgrade started.
    virtual bool is_active() = 0;
    virtual void cancel() = 0;
};

/// `work` is the `espgrade work` command line, without the task and result files.
std::unique_ptr<Runner> slurm_runner(const fs::path& folder, Words work, const SlurmPlan& plan);

/// One task at a time on each of `gpus`, which are values for CUDA_VISIBLE_DEVICES.
std::unique_ptr<Runner> local_runner(const fs::path& folder, Words work, Words gpus);

} // namespace espgrade
