#include "harness/grading/dispatch/runner.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/subprocess.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace espgrade {
namespace {

/// The command comes as arguments, so that no path is ever read as shell code.
constexpr const char* task_script = R"sh(#!/bin/sh
exec "$@" "task-$SLURM_ARRAY_TASK_ID.json" --output "result-$SLURM_ARRAY_TASK_ID.json"
)sh";

/// sbatch keeps trying for minutes while the queue is full.
constexpr Seconds patience{600};

/// A user's variables can hide a job from squeue and scancel, or make sbatch wait for its end.
CommandOutput run_slurm(const Words& command) {
    if (!find_program(command.front())) {
        throw MachineError(fmt::format("--slurm: {} is not on PATH", command.front()));
    }
    Words cleared{"env", "-u", "SBATCH_WAIT"};
    for (char* const* entry = environ; *entry != nullptr; ++entry) {
        if (const std::string_view variable = *entry;
            variable.starts_with("SQUEUE_") || variable.starts_with("SCANCEL_")) {
            cleared = cleared + Words{"-u", std::string(variable.substr(0, variable.find('=')))};
        }
    }
    return run_command(cleared + command, patience);
}

/// Slurm's commands report harmless flaws of the cluster's configuration on stderr.
std::string slurm_output(const Words& command) {
    const CommandOutput output = run_slurm(command);
    if (!output.succeeded) {
        throw MachineError(
            fmt::format("{} says: {:.600}", command.front(), trimmed(output.text())));
    }
    return output.out;
}

Words on_cluster(const std::string& name) {
    return name.empty() ? Words{} : Words{"--clusters=" + name};
}

class SlurmRunner : public Runner {
public:
    SlurmRunner(fs::path folder, Words work, SlurmPlan plan)
        : folder_(std::move(folder)), work_(std::move(work)), plan_(std::move(plan)) {}

    [[nodiscard]] std::size_t task_size(std::size_t submissions) const override {
        const std::string cluster = first_group(
            join(plan_.options, " "), R"((?:^| )(?:--clusters?[= ]|-M ?)([^ ,]+)(?: |$))");
        const auto limit = search_lines(
            slurm_output(Words{"scontrol"} + on_cluster(cluster) + Words{"show", "config"}),
            R"(^MaxArraySize\s*= (\d+))");
        const std::size_t most_tasks = limit ? std::stoul(limit->at(1)) : 1000;
        if (most_tasks == 0) {
            throw MachineError("this cluster has job arrays turned off");
        }
        return std::max<std::size_t>(plan_.submissions_per_task,
                                     (submissions + most_tasks - 1) / most_tasks);
    }

    void start(std::size_t tasks) override {
        write_file(folder_ / "task.sh", task_script);
        // A task that is lost is tried again by espgrade, which then knows of it.
        Words command{"sbatch",
                      "--parsable",
                      "--job-name=espgrade",
                      "--no-requeue",
                      "--output=log-%a.txt",
                      "--chdir=" + folder_.string(),
                      fmt::format("--array=0-{}", tasks - 1),
                      fmt::format("--cpus-per-task={}", plan_.cores),
                      fmt::format("--time={}", plan_.minutes)};
        for (const auto& [option, value] : {std::pair("partition", plan_.partition),
                                            {"account", plan_.account},
                                            {"gres", plan_.gres}}) {
            if (!value.empty()) {
                command.push_back(fmt::format("--{}={}", option, value));
            }
        }
        const std::string answer =
            slurm_output(command + plan_.options + Words{folder_ / "task.sh"} + work_);
        const auto job = search_lines(answer, R"(^(\d+)(;.*)?$)");
        if (!job) {
            throw MachineError("sbatch gave no job number: " + answer);
        }
        write_file(folder_ / "job", job->at(0));
        quiet_until_ = {};
    }

    bool is_active() override {
        const auto [job, cluster] = started_job();
        if (job.empty() || Clock::now() < quiet_until_) {
            return !job.empty();
        }
        // The controller serves a whole cluster, so it is asked seldom.
        quiet_until_ = after(Seconds(3));
        const CommandOutput queue = run_slurm(
            Words{"squeue", "--noheader", "--format=%T", "--jobs", job} + on_cluster(cluster));
        if (!queue.succeeded && !contains(queue.text(), "Invalid job id")) {
            throw MachineError(fmt::format(
                "job {} goes on, and the same command collects it; squeue says: {:.600}", job,
                trimmed(queue.text())));
        }
        // With --clusters, a line that names the cluster may come first, whatever else follows.
        return queue.succeeded && search_lines(queue.out, R"(^\s*(?!CLUSTER:)\S)");
    }

    void cancel() override {
        if (const auto [job, cluster] = started_job(); !job.empty()) {
            run_slurm(Words{"scancel"} + on_cluster(cluster) + Words{job});
        }
    }

private:
    /// Its number, and its cluster if sbatch has named one.
    [[nodiscard]] std::pair<std::string, std::string> started_job() const {
        const std::string text = read_untrusted_file(folder_ / "job", mebibyte).value_or("");
        return {text.substr(0, text.find(';')), first_group(text, ";(.+)")};
    }

    fs::path folder_;
    Words work_;
    SlurmPlan plan_;
    Clock::time_point quiet_until_;
};

} // namespace

std::unique_ptr<Runner> slurm_runner(const fs::path& folder, Words work, const SlurmPlan& plan) {
    return std::make_unique<SlurmRunner>(folder, std::move(work), plan);
}

} // namespace espgrade
