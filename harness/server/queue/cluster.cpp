#include "harness/server/queue/judging_machine.hpp"

#include "harness/support/parallel.hpp"

namespace espgrade {
namespace {

/// The tasks with the public inputs. They have a folder of their own, since their results must
/// never be collected as grades.
class PublicTasks {
public:
    PublicTasks(const CourseFolder& folder, const RunOptions& options, Target target)
        : path_(fs::absolute(folder.path) / "espgrade-trials"),
          runner_(runner_for_cluster(path_, folder.course, options, target)) {
        clear();
        make_folder(path_);
        fs::permissions(path_, fs::perms::owner_all);
    }

    /// Gives the results by the jobs' indices. Those of a task that failed are absent.
    std::map<std::size_t, PublicRun> run(const CourseFolder& folder,
                                         std::span<const PublicJob> jobs) {
        Bundle bundle = make_bundle(folder, {}, SeriesOrder::one_by_one);
        bundle.seeds = {};
        std::size_t tasks = 0;
        for (const auto share : chunks_of(jobs, runner_->task_size(jobs.size()))) {
            bundle.submissions.clear();
            for (const PublicJob& job : share) {
                bundle.submissions.push_back(
                    {&job - jobs.data(), job.receipt.student, job.sources, {}});
            }
            write_bundle(task_file(path_, "task", std::to_string(tasks++)), bundle);
        }
        runner_->start(tasks);
        std::map<std::size_t, PublicRun> runs;
        for (std::size_t task = 0; task < tasks; ++task) {
            collect(task_file(path_, "result", std::to_string(task)), runs);
        }
        std::error_code ignored;
        fs::remove(path_ / "job", ignored);
        return runs;
    }

    /// Also cancels what a server that was killed has left.
    void clear() {
        runner_->cancel();
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

private:
    void collect(const fs::path& file, std::map<std::size_t, PublicRun>& runs) {
        // A network file system may go on denying that a file exists, until its folder is listed.
        const auto is_there = [&] { return std::ranges::binary_search(list_folder(path_), file); };
        while (!is_there() && runner_->is_active()) {
            wait_for(Seconds(0.2));
        }
        if (is_there()) {
            RunResults outcome = read_run_results(file);
            const std::vector<Timing>& yardstick = outcome.yardstick_timings;
            for (auto& [index, result] : outcome.results) {
                runs[static_cast<std::size_t>(index)] = {
                    std::move(result), yardstick.empty() ? 0 : speed_of(yardstick.back()).value};
            }
        }
    }

    fs::path path_;
    std::unique_ptr<Runner> runner_;
};

class Cluster : public JudgingMachine {
public:
    Cluster(const Course& course, const QueueOptions& options, Notify notify)
        : destination_(destination_for(course, options.machine, options.run.platform.emulate)),
          options_(options.run), notify_(std::move(notify)) {
        if (!find_program("sbatch")) {
            throw MachineError("--slurm: sbatch is not on PATH");
        }
    }

    [[nodiscard]] std::string description() const override { return "a Slurm cluster"; }
    [[nodiscard]] Target target() const override { return destination_.target; }
    [[nodiscard]] Setup setup(const Course& course, const History& history) const override {
        return setup_at(destination_, course, history);
    }
    /// A job may wait long for its turn, so it takes all who are waiting.
    [[nodiscard]] std::size_t group_size() const override { return 1000; }

    void judge(const CourseFolder& folder,
               std::span<const SubmissionHistory> submissions) override {
        Dispatcher(folder, *runner_for(folder), notify_).judge_once(destination_, submissions);
    }

    void settle_ranks(const CourseFolder& folder,
                      std::span<const SubmissionHistory> first_judged) override {
        const auto runner = runner_for(folder);
        Dispatcher dispatcher(folder, *runner, notify_);
        dispatcher.mark_first_judging(first_judged);
        dispatcher.settle_ranks(destination_);
    }

    void run_in_public(const CourseFolder& folder, std::span<const PublicJob> jobs,
                       const OnPublicRun& on_run) override {
        PublicTasks tasks(folder, options_, target());
        std::map<std::size_t, PublicRun> runs;
        try {
            runs = tasks.run(folder, jobs);
        } catch (const std::exception&) {
            tasks.clear();
            throw;
        }
        tasks.clear();
        const PublicRun lost{{Verdict::machine_error, lost_task_message, {target()}}};
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            on_run(i, runs.try_emplace(i, lost).first->second);
        }
    }

private:
    [[nodiscard]] std::unique_ptr<Runner> runner_for(const CourseFolder& folder) const {
        return runner_for_cluster(tasks_folder(folder.path), folder.course, options_, target());
    }

    RemoteMachine destination_;
    RunOptions options_;
    Notify notify_;
};

} // namespace

std::unique_ptr<JudgingMachine> cluster(const Course& course, const QueueOptions& options,
                                        Notify notify) {
    return std::make_unique<Cluster>(course, options, std::move(notify));
}

} // namespace espgrade
