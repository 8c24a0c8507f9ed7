// Empties the queue through Slurm. Jobs go out as bundles, and each comes back in a result file of
// its own. Only this process opens the database. If it dies, the tasks go on, and the next process
// collects them.
#include "harness/grading/dispatch/queue_runner.hpp"
#include "harness/grading/dispatch/slurm_array.hpp"

#include <fmt/core.h>

#include <list>

namespace espgrade {
namespace {

constexpr Seconds folder_poll{0.2};

/// Trials have folders of their own, since their results must never be collected as grades.
std::string folder_stem(AssignmentId assignment, bool for_trials) {
    return fmt::format("espgrade-{}{}",
                       assignment == first_assignment ? "" : fmt::format("{}-", assignment),
                       for_trials ? "trials" : "tasks");
}

class ClusterRunner : public QueueRunner {
public:
    ClusterRunner(const CourseFolder& folder, RemoteMachine destination, RunnerOptions options)
        : QueueRunner(folder, std::move(options)), destination_(std::move(destination)),
          settings_(settings_digest(assignment_)) {}

    void collect() override {
        if (Clock::now() < next_look_) {
            return;
        }
        next_look_ = after(folder_poll);
        arrays_.remove_if([&](SentArray& array) { return has_ended(array); });
    }

    [[nodiscard]] bool is_grading() const override {
        return std::ranges::count(arrays_, false, &SentArray::has_trials) > 0;
    }

    void cancel() override {
        for (SentArray& array : std::exchange(arrays_, {})) {
            array.slurm.cancel();
            store_arrivals(array);
            array.slurm.remove_folder();
        }
    }

    [[nodiscard]] Machine machine(const History& history) const override {
        return machine_at(destination_, settings_, history);
    }

private:
    struct SentArray {
        SlurmArray slurm;
        bool has_trials = false;
        /// An earlier process has left it, and the queue does not say what is in it.
        bool is_unknown = false;
    };

    /// An array may wait long for its turn, so it takes all who are waiting. Each has to be asked
    /// after, so there are only a few at a time.
    std::size_t room(int /*cores*/) override {
        constexpr std::size_t most_arrays = 8;
        return arrays_.size() < most_arrays ? std::numeric_limits<std::size_t>::max() : 0;
    }

    void adopt_job_arrays(bool trials) override {
        for (const fs::path& folder : list_folder(fs::absolute(path_))) {
            if (folder.filename().string().starts_with(folder_stem(store_.assignment(), trials)) &&
                fs::is_directory(folder)) {
                options_.notify("collecting the tasks of an earlier run");
                SentArray& array = arrays_.emplace_back(SentArray{SlurmArray(folder), trials});
                array.is_unknown = jobs_in(array).empty();
            }
        }
    }

    static bool is_in(const SentArray& array, const QueuedJob& job) {
        return fs::path(job.task).parent_path() == array.slurm.folder().filename();
    }

    [[nodiscard]] bool is_collecting(const QueuedJob& job) const override {
        return std::ranges::any_of(arrays_,
                                   [&](const SentArray& array) { return is_in(array, job); });
    }

    std::vector<QueuedJob> jobs_in(const SentArray& array) {
        std::vector<QueuedJob> jobs = jobs_.running();
        std::erase_if(jobs, [&](const QueuedJob& job) { return !is_in(array, job); });
        return jobs;
    }

    /// Makes a folder, has `write_tasks` fill it and give the number of tasks, and starts those.
    SlurmArray send(bool has_trials, SlurmPlan plan,
                    const std::function<std::size_t(const SlurmArray&)>& write_tasks) const {
        fs::path folder = fs::absolute(path_) / folder_stem(store_.assignment(), has_trials);
        for (int number = 2; !fs::create_directory(folder); ++number) {
            folder.replace_filename(
                fmt::format("{}-{}", folder_stem(store_.assignment(), has_trials), number));
        }
        SlurmArray array(folder);
        plan.gres = is_real_device(destination_.target)
                        ? plan.gres.value_or(is_card(destination_.target) ? "gpu:1" : "")
                        : "";
        try {
            fs::permissions(folder, fs::perms::owner_all);
            array.start(write_tasks(array), own_command("work", options_.run.platform), plan);
        } catch (const std::exception&) {
            array.remove_folder();
            throw;
        }
        return array;
    }

    void start(std::vector<StartedJob> jobs) override {
        const auto trials = std::ranges::stable_partition(
            jobs, [](const auto& job) { return !job.row.is_trial(); });
        for (const std::span<StartedJob> alike :
             {std::span(jobs.begin(), trials.begin()), std::span(trials)}) {
            if (!alike.empty()) {
                send_jobs(alike, alike.front().row.is_trial());
            }
        }
    }

    void send_jobs(std::span<StartedJob> jobs, bool are_trials) {
        const auto shares = chunks_of(jobs, task_size(jobs.size(), course_.slurm));
        Bundle bundle = make_bundle(folder(), store_.history_for({}), {}, SeriesOrder::one_by_one);
        bundle.seeds = are_trials ? Seeds{} : secret_seeds();
        bundle.has_file_for_each_job = true;
        const auto write_tasks = [&](const SlurmArray& array) {
            for (std::size_t task = 0; task < shares.size(); ++task) {
                std::vector<JobId> ids;
                bundle.jobs.clear();
                for (const auto& [row, job] : shares[task]) {
                    ids.push_back(row.id);
                    bundle.jobs[are_trials ? row.receipt : row.submission] = job;
                }
                write_bundle(array.bundle_of(task), bundle);
                jobs_.send(ids, array.folder().filename() / array.bundle_of(task).filename());
            }
            return shares.size();
        };
        arrays_.push_back({send(are_trials, course_.slurm, write_tasks), are_trials});
        options_.notify(fmt::format("sent {} in {}",
                                    counted(jobs.size(), are_trials ? "trial" : "submission"),
                                    counted(shares.size(), "task")));
    }

    /// A file that cannot be read counts as if it had never come, so that its job is tried again.
    RunResults read_arrival(const fs::path& file, const CourseFolder& open, bool has_trials) {
        try {
            return has_trials ? read_trial_results(file) : read_run_results(file, open);
        } catch (const InputError& error) {
            options_.notify(std::string("warning: ") + error.what());
            return {};
        }
    }

    void store_arrivals(const SentArray& array) {
        const std::vector<fs::path> files = array.slurm.result_files();
        if (files.empty()) {
            return;
        }
        const std::vector<QueuedJob> jobs = jobs_in(array);
        for (const fs::path& file : files) {
            const RunResults arrival = read_arrival(file, folder(), array.has_trials);
            if (!array.has_trials) {
                store_.add_run_results(with_retimings_apart(arrival, store_.history_for(arrival)),
                                       unix_now());
            }
            const std::vector<Timing>& yardstick = arrival.yardstick_timings;
            for (const QueuedJob& job : jobs) {
                const auto found =
                    arrival.results.find(array.has_trials ? job.receipt : job.submission);
                if (found != arrival.results.end()) {
                    end_job(job, found->second,
                            yardstick.empty() ? 0 : speed_of(yardstick.back()).value);
                }
            }
            fs::remove(file);
        }
    }

    /// Stores what has arrived. If no more will, it ends the remaining jobs and removes the folder.
    bool has_ended(SentArray& array) {
        store_arrivals(array);
        if ((array.is_unknown || !jobs_in(array).empty()) && array.slurm.is_active()) {
            return false;
        }
        store_arrivals(array);
        const Result lost{Verdict::machine_error,
                          "Not judged: its job on the cluster ended without a result.",
                          {destination_.target, {"a task that failed", settings_}}};
        std::set<std::string> lost_tasks;
        for (const QueuedJob& job : jobs_in(array)) {
            // Not for the result, which the student reads: the log names classmates.
            if (lost_tasks.insert(job.task).second) {
                options_.notify(array.slurm.last_words(job.task));
            }
            if (!job.is_trial()) {
                store_.add_result(job.submission, lost, 0, unix_now());
            }
            end_job(job, lost);
        }
        array.slurm.remove_folder();
        return true;
    }

    RunResults time_together(const RoundsRequest& request) override {
        SlurmArray array = send(false, request.folder.course.slurm, [&](const SlurmArray& empty) {
            write_bundle(empty.bundle_of(0),
                         make_bundle(request.folder, request.history, request.members,
                                     SeriesOrder::interleaved));
            return 1;
        });
        options_.notify(fmt::format("sent {} in 1 task, to be timed in interleaved rounds",
                                    counted(request.members.size(), "submission")));
        try {
            while (array.result_files().empty() && array.is_active()) {
                wait_for(folder_poll);
            }
        } catch (const std::exception&) {
            // Ctrl-C reaches squeue too, whose failure may then come first.
            if (was_interrupted()) {
                array.cancel();
                array.remove_folder();
            }
            throw;
        }
        RunResults timed;
        if (const std::vector<fs::path> files = array.result_files(); files.empty()) {
            options_.notify(array.last_words(array.bundle_of(0)));
        } else {
            timed = read_arrival(files.front(), request.folder, false);
        }
        array.remove_folder();
        return timed;
    }

    RemoteMachine destination_;
    std::string settings_;
    std::list<SentArray> arrays_;
    Clock::time_point next_look_;
};

} // namespace

std::unique_ptr<QueueRunner> cluster_runner(const CourseFolder& folder, RemoteMachine destination,
                                            RunnerOptions options) {
    return std::make_unique<ClusterRunner>(folder, std::move(destination), std::move(options));
}

} // namespace espgrade
