// One job array on a Slurm cluster. In the array's folder, task N runs
//
//   espgrade work task-N.json --output result-N.json > log-N.txt
#pragma once

#include "harness/course/course.hpp"

namespace espgrade {

class SlurmArray {
public:
    /// The folder may be that of an array which an earlier process has started.
    explicit SlurmArray(fs::path folder) : folder_(std::move(folder)) {}

    [[nodiscard]] const fs::path& folder() const { return folder_; }
    [[nodiscard]] fs::path bundle_of(std::size_t task) const;
    /// Those that have arrived so far.
    [[nodiscard]] std::vector<fs::path> result_files() const;
    /// What to tell the instructor of a task that has ended too early.
    [[nodiscard]] std::string last_words(const fs::path& bundle) const;

    /// `work` is the `espgrade work` command line, without the task and result files.
    void start(std::size_t tasks, const Words& work, const SlurmPlan& plan);
    /// Whether a task may still finish.
    bool is_active();
    void cancel() const;
    void remove_folder() const;

private:
    /// Its number, and its cluster if sbatch has named one.
    [[nodiscard]] std::pair<std::string, std::string> started_job() const;

    fs::path folder_;
    Clock::time_point quiet_until_;
};

/// Throws a MachineError if this machine cannot submit to a cluster.
void require_slurm();

/// How many jobs to put in one task, so that the array is not too long for the cluster.
std::size_t task_size(std::size_t jobs, const SlurmPlan& plan);

} // namespace espgrade
