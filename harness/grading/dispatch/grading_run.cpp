#include "harness/grading/dispatch/grading_run.hpp"

#include "harness/course/course_file.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// What follows the verdict in a line of progress.
std::string progress_detail(const Result& result, std::string_view unit) {
    if (!result.timing.empty()) {
        return fmt::format(", {} {}", speed_text(speed_of(result.timing).value), unit);
    }
    if (!judges_student(result.verdict)) {
        return ". " + result.message;
    }
    const std::string& failing_case = result.feedback.failing_case;
    return failing_case.empty() ? "" : ", in case " + failing_case;
}

} // namespace

Words own_command(const std::string& name, const PlatformChoice& choice) {
    Words command{fs::read_symlink("/proc/self/exe"), name};
    if (choice.emulate) {
        command.emplace_back("--emulate");
    }
    return choice.protection
               ? command + Words{"--sandbox", std::string(name_of(*choice.protection))}
               : command;
}

void require_containment(const Platform& platform, const Course& course,
                         const PlatformChoice& choice, std::vector<fs::path> secrets,
                         const Notify& notify) {
    const Protection protection = platform.sandbox.protection();
    if (protection == Protection::none && choice.protection != Protection::none) {
        throw MachineError("no sandbox works here, so student code could read and change your "
                           "files. `espgrade doctor` says why; `--sandbox none` grades anyway");
    }
    secrets.push_back(platform.runtime.work_folder());
    if (!course.assignment.task_folder.empty()) {
        secrets.push_back(course.assignment.task_folder);
    }
    for (const fs::path& secret : secrets) {
        const std::optional<fs::path> open_folder = platform.sandbox.exposure_of(secret);
        if (open_folder && protection != Protection::none) {
            throw InputError(fmt::format("{} lies in {}, which student code can read; move it",
                                         secret.string(), open_folder->string()));
        }
    }
    notify(fmt::format("Grading on: {}. Protection: {}{}.", platform.machine.setup.device,
                       name_of(protection), protection == Protection::none ? "" : " with seccomp"));
    if (platform.target() == Target::emulated) {
        notify(fmt::format(
            "Emulating, as {}: the working points are provisional, and nothing is timed.",
            platform.why_emulated));
    }
}

void require_frozen_settings(const History& history, const Course& course) {
    if (const std::string frozen = history.frozen_settings();
        !frozen.empty() && frozen != settings_digest(course.assignment)) {
        throw InputError(
            fmt::format("the task, cases, flags or limits have changed since the ranking "
                        "was made final. Change them back, or withdraw decision {}",
                        history.freeze()->id));
    }
}

void settle_ranks_here(Batch& batch, const Notify& notify) {
    if (!batch.settle_ranks()) {
        notify(
            "warning: some ranks are still unsettled, as the speeds keep moving. `espgrade grade` "
            "times them again.");
    }
}

Batch::Listeners progress_lines(const Course& course, std::size_t count, const Notify& notify) {
    return {notify, [notify, count, unit = course.assignment.task->unit, judged = std::size_t{0}](
                        const SubmissionHistory& submission, const Result& result) mutable {
                judged = std::min(judged + 1, count);
                notify(fmt::format("[{}/{}] {}: {}{}", judged, count, submission.student,
                                   name_of(result.verdict), progress_detail(result, unit)));
            }};
}

std::unique_ptr<Runner> runner_for_siblings(const Platform& platform, const fs::path& course_folder,
                                            const RunOptions& options, std::size_t submissions) {
    const Words gpus = platform.gpu ? platform.gpu->siblings : Words{};
    if (gpus.size() < 2 || submissions <= 2 * gpus.size() || options.cores() < 2) {
        return nullptr;
    }
    const std::size_t jobs = std::max<std::size_t>(options.cores() / gpus.size(), 1);
    return local_runner(
        tasks_folder(course_folder),
        own_command("work", options.platform) + Words{"--jobs", std::to_string(jobs)}, gpus);
}

std::unique_ptr<Runner> runner_for_cluster(const fs::path& tasks, const Course& course,
                                           const RunOptions& options, Target target) {
    SlurmPlan plan = course.slurm;
    plan.gres = target == Target::emulated ? "" : plan.gres;
    return slurm_runner(tasks, own_command("work", options.platform), plan);
}

void judge_here(const Platform& platform, const CourseFolder& folder, const RunOptions& options,
                const Notify& notify) {
    const std::vector<SubmissionHistory> first_pending =
        pending_on(platform.machine, folder.store.history());
    std::vector<SubmissionHistory> pending = first_pending;
    notify(pending.empty() ? "Nothing new to judge."
                           : counted(pending.size(), "submission") + " to judge.");
    if (const auto runner = runner_for_siblings(platform, folder.path, options, pending.size())) {
        Dispatcher(folder, *runner, notify)
            .judge({platform.target(), platform.machine.setup.device});
        pending = pending_on(platform.machine, folder.store.history());
    }
    Batch batch(platform, folder.course.assignment, folder.store, seeds_of(folder.store),
                options.cores(), progress_lines(folder.course, pending.size(), notify));
    batch.mark_first_judging(first_pending);
    batch.judge(pending);
    settle_ranks_here(batch, notify);
    batch.add_missing_public_runs();
}

void judge_on_cluster(const CourseFolder& folder, const RunOptions& options,
                      const RemoteMachine& destination, const Notify& notify) {
    const auto runner =
        runner_for_cluster(tasks_folder(folder.path), folder.course, options, destination.target);
    Dispatcher dispatcher(folder, *runner, notify);
    dispatcher.judge(destination);
    dispatcher.settle_ranks(destination);
}

RemoteMachine destination_for(const Course& course, const std::string& machine, bool emulate) {
    const Target target = course.assignment.track == Track::cpu ? Target::cpu
                          : emulate                             ? Target::emulated
                                                                : Target::gpu;
    const std::vector<NamedMachine>& machines = course.assignment.rubric.machines;
    if (machine.empty() && machines.size() < 2) {
        return {target, machines.empty() ? course.assignment.timing.grading_device
                                         : machines.front().device};
    }
    Words names;
    for (const NamedMachine& known : machines) {
        if (known.name == machine) {
            return {target, known.device};
        }
        names.push_back(known.name);
    }
    throw InputError(
        fmt::format("--machine has to be one of the [[machines]] in course.toml, which are: {}",
                    names.empty() ? "none" : join(names, ", ")));
}

} // namespace espgrade
