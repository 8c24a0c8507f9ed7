#include "harness/grading/dispatch/slurm_array.hpp"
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

} // namespace

void require_slurm() {
    if (!find_program("sbatch")) {
        throw MachineError("--slurm: sbatch is not on PATH");
    }
}

std::size_t task_size(std::size_t jobs, const SlurmPlan& plan) {
    const std::string cluster =
        first_group(join(plan.options, " "), R"((?:^| )(?:--clusters?[= ]|-M ?)([^ ,]+)(?: |$))");
    const auto limit = search_lines(
        slurm_output(Words{"scontrol"} + on_cluster(cluster) + Words{"show", "config"}),
        R"(^MaxArraySize\s*= (\d+))");
    const std::size_t most_tasks = limit ? std::stoul(limit->at(1)) : 1000;
    if (most_tasks == 0) {
        throw MachineError("this cluster has job arrays turned off");
    }
    return std::max<std::size_t>(plan.submissions_per_task, (jobs + most_tasks - 1) / most_tasks);
}

fs::path SlurmArray::bundle_of(std::size_t task) const {
    return folder_ / fmt::format("task-{}.json", task);
}

std::vector<fs::path> SlurmArray::result_files() const {
    // A network file system may go on denying that a file exists, until its folder is listed.
    std::vector<fs::path> files = list_folder(folder_);
    std::erase_if(files, [](const fs::path& file) {
        return !file.filename().string().starts_with("result-");
    });
    return files;
}

std::string SlurmArray::last_words(const fs::path& bundle) const {
    const std::string task = first_group(bundle.filename().string(), R"((\d+))");
    const std::string log =
        read_untrusted_file(folder_ / fmt::format("log-{}.txt", task), 64 * mebibyte).value_or("");
    const std::vector<std::string_view> lines = split(log, '\n');
    return fmt::format("task {} ended without a result. The last line of its log: {:.300}", task,
                       lines.empty() ? "none" : lines.back());
}

void SlurmArray::start(std::size_t tasks, const Words& work, const SlurmPlan& plan) {
    write_file(folder_ / "task.sh", task_script);
    // A task that is lost is tried again by espgrade, which then knows of it.
    Words command{"sbatch",
                  "--parsable",
                  "--job-name=espgrade",
                  "--no-requeue",
                  "--output=log-%a.txt",
                  "--chdir=" + folder_.string(),
                  fmt::format("--array=0-{}", tasks - 1),
                  fmt::format("--cpus-per-task={}", plan.cores),
                  fmt::format("--time={}", plan.minutes)};
    for (const auto& [option, value] : {std::pair("partition", plan.partition),
                                        {"account", plan.account},
                                        {"gres", plan.gres.value_or("")}}) {
        if (!value.empty()) {
            command.push_back(fmt::format("--{}={}", option, value));
        }
    }
    const std::string answer =
        slurm_output(command + plan.options + Words{folder_ / "task.sh"} + work);
    const auto job = search_lines(answer, R"(^(\d+)(;.*)?$)");
    if (!job) {
        throw MachineError("sbatch gave no job number: " + answer);
    }
    write_file(folder_ / "job", job->at(0));
}

bool SlurmArray::is_active() {
    const auto [job, cluster] = started_job();
    if (job.empty() || Clock::now() < quiet_until_) {
        return !job.empty();
    }
    // The controller serves a whole cluster, so it is asked seldom.
    quiet_until_ = after(Seconds(3));
    const CommandOutput queue = run_slurm(
        Words{"squeue", "--noheader", "--format=%T", "--jobs", job} + on_cluster(cluster));
    if (!queue.succeeded && !contains(queue.text(), "Invalid job id")) {
        throw MachineError(
            fmt::format("cannot ask Slurm about job {}. The job goes on; run the same command "
                        "again to collect its results. squeue says: {:.600}",
                        job, trimmed(queue.text())));
    }
    // With --clusters, a line that names the cluster may come first, whatever else follows.
    return queue.succeeded && search_lines(queue.out, R"(^\s*(?!CLUSTER:)\S)");
}

void SlurmArray::cancel() const {
    if (const auto [job, cluster] = started_job(); !job.empty()) {
        run_slurm(Words{"scancel"} + on_cluster(cluster) + Words{job});
    }
}

void SlurmArray::remove_folder() const {
    // A network file system keeps a log for as long as its task has it open.
    std::error_code ignored;
    fs::remove(folder_ / "job", ignored);
    fs::remove_all(folder_, ignored);
}

std::pair<std::string, std::string> SlurmArray::started_job() const {
    const std::string text = read_untrusted_file(folder_ / "job", mebibyte).value_or("");
    return {text.substr(0, text.find(';')), first_group(text, ";(.+)")};
}

} // namespace espgrade
