#include "harness/grading/dispatch/dispatcher.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/rubric/counting_setup.hpp"

#include <fmt/core.h>

namespace espgrade {
Setup setup_at(const RemoteMachine& destination, const Course& course, const History& history) {
    const std::string settings = settings_digest(course.assignment);
    return {counting_setup(history, settings, destination.device).value_or(Setup{}).device,
            settings};
}

std::vector<SubmissionHistory> pending_at(const RemoteMachine& destination, const Course& course,
                                          const History& history) {
    return pending_on({destination.target, setup_at(destination, course, history)}, history);
}

Standings standings_at(const RemoteMachine& destination, const Course& course,
                       const History& history) {
    return standings_in(setup_at(destination, course, history), history, course.assignment.rubric);
}

std::vector<SubmissionHistory> members_of(const TimingGroup& group, const History& history) {
    std::vector<SubmissionHistory> submissions;
    for (const auto& [id, result] : group) {
        submissions.push_back(*history.submission(id));
    }
    return submissions;
}

fs::path tasks_folder(const fs::path& course_folder) {
    return fs::absolute(course_folder) / "espgrade-tasks";
}

Dispatcher::Dispatcher(const CourseFolder& folder, Runner& runner, Notify notify)
    : folder_(folder), runner_(runner), notify_(std::move(notify)),
      tasks_(tasks_folder(folder.path)) {}

void Dispatcher::send(std::span<const SubmissionHistory> submissions, std::size_t task_size,
                      SeriesOrder order) {
    make_folder(tasks_);
    fs::permissions(tasks_, fs::perms::owner_all);
    std::size_t tasks = 0;
    try {
        for (const auto share : chunks_of(submissions, task_size)) {
            write_bundle(task_file(tasks_, "task", std::to_string(tasks++)),
                         make_bundle(folder_, share, order));
        }
        runner_.start(tasks);
    } catch (const std::exception&) {
        fs::remove_all(tasks_);
        throw;
    }
    notify_(fmt::format(
        "sent {} in {}{}", counted(submissions.size(), "submission"), counted(tasks, "task"),
        order == SeriesOrder::interleaved ? ", to be timed in interleaved rounds" : ""));
}

std::vector<std::string> Dispatcher::store_finished() {
    std::vector<std::string> out;
    std::vector<std::string> finished;
    const std::vector<fs::path> files = list_folder(tasks_);
    for (const fs::path& file : files) {
        if (const std::string name = file.stem(); name.starts_with("task-")) {
            const std::string number = name.substr(name.find('-') + 1);
            (std::ranges::binary_search(files, task_file(tasks_, "result", number)) ? finished
                                                                                    : out)
                .push_back(number);
        }
    }
    for (std::size_t i = 0; i < finished.size(); ++i) {
        const History history = folder_.store.history();
        const RunResults run_results =
            read_run_results(task_file(tasks_, "result", finished[i]), folder_, history);
        folder_.store.add_run_results(with_retimings_apart(run_results, history, judged_),
                                      unix_now());
        fs::remove(task_file(tasks_, "task", finished[i]));
        notify_(fmt::format("task {} gave {}; {} to go", finished[i],
                            counted(run_results.results.size(), "result"),
                            counted(out.size() + finished.size() - i - 1, "task")));
    }
    return out;
}

void Dispatcher::store_failure(const std::string& number, const RemoteMachine& destination) {
    const std::string log =
        read_untrusted_file(task_file(tasks_, "log", number), 64 * mebibyte).value_or("");
    const std::vector<std::string_view> lines = split(log, '\n');
    // Not for the result, which the student reads: the log names classmates.
    notify_(fmt::format("task {} ended without a result. Its last words: {:.300}", number,
                        lines.empty() ? "none" : lines.back()));
    const Bundle bundle = read_bundle(task_file(tasks_, "task", number));
    RunResults run_results{bundle.name + " failed", unix_now()};
    for (const BundledSubmission& submission : bundle.submissions) {
        run_results.results[submission.id] = {
            Verdict::machine_error,
            lost_task_message,
            {destination.target,
             {"a task that failed", settings_digest(folder_.course.assignment)}}};
    }
    folder_.store.add_run_results(run_results, unix_now());
}

void Dispatcher::collect(const RemoteMachine& destination) {
    try {
        while (!store_finished().empty() && runner_.is_active()) {
            wait_for(Seconds(0.2));
        }
        throw_if_interrupted();
    } catch (const std::exception&) {
        // Ctrl-C reaches squeue too, whose failure may then come first.
        if (was_interrupted()) {
            runner_.cancel();
            store_finished();
            fs::remove_all(tasks_);
            throw Interrupted();
        }
        throw;
    }
    for (const std::string& number : store_finished()) {
        store_failure(number, destination);
    }
    // A network file system keeps a log for as long as its task has it open.
    std::error_code ignored;
    fs::remove(tasks_ / "job", ignored);
    fs::remove_all(tasks_, ignored);
}

void Dispatcher::collect_earlier_run(const RemoteMachine& destination) {
    if (fs::exists(tasks_)) {
        notify_("collecting the tasks of an earlier run");
        collect(destination);
    }
}

void Dispatcher::mark_first_judging(std::span<const SubmissionHistory> submissions) {
    for (const SubmissionHistory& submission : submissions) {
        judged_.insert(submission.id);
    }
}

void Dispatcher::send_and_collect(const RemoteMachine& destination,
                                  std::span<const SubmissionHistory> pending) {
    mark_first_judging(pending);
    send(pending, runner_.task_size(pending.size()), SeriesOrder::one_by_one);
    collect(destination);
}

void Dispatcher::judge(const RemoteMachine& destination) {
    collect_earlier_run(destination);
    constexpr int most_tries = 3;
    for (int tries = 0; tries < most_tries; ++tries) {
        const std::vector<SubmissionHistory> pending =
            pending_at(destination, folder_.course, folder_.store.history());
        if (pending.empty()) {
            return;
        }
        send_and_collect(destination, pending);
    }
}

void Dispatcher::judge_once(const RemoteMachine& destination,
                            std::span<const SubmissionHistory> wanted) {
    collect_earlier_run(destination);
    std::vector<SubmissionHistory> pending =
        pending_at(destination, folder_.course, folder_.store.history());
    std::erase_if(pending, [&](const SubmissionHistory& submission) {
        return std::ranges::find(wanted, submission.id, &SubmissionHistory::id) == wanted.end();
    });
    if (!pending.empty()) {
        send_and_collect(destination, pending);
    }
}

void Dispatcher::settle_ranks(const RemoteMachine& destination) {
    collect_earlier_run(destination);
    const bool is_settled = espgrade::settle_ranks(
        [&] { return standings_at(destination, folder_.course, folder_.store.history()); },
        drift_limit(folder_.course.assignment),
        [&](const TimingGroup& group) {
            send(members_of(group, folder_.store.history()), group.size(),
                 SeriesOrder::interleaved);
            collect(destination);
        });
    if (!is_settled) {
        throw MachineError("the ranks could not be settled; is `minutes` under [slurm] enough?");
    }
}

} // namespace espgrade
