#include "harness/grading/dispatch/pending.hpp"

#include "leaderboard/records/counting_result.hpp"
#include "leaderboard/rubric/counting_setup.hpp"

#include <fmt/core.h>

namespace espgrade {

RemoteMachine destination_for(const Assignment& assignment, const std::string& machine,
                              bool emulate) {
    const TrackInfo& track = info_of(assignment.track);
    const Target target = emulate && track.uses_gpu() ? Target::emulated : track.target;
    const std::vector<NamedMachine>& machines = assignment.rubric.machines;
    if (machine.empty() && machines.size() < 2) {
        return {target,
                machines.empty() ? assignment.timing.grading_device : machines.front().device};
    }
    Words names;
    for (const NamedMachine& known : machines) {
        if (known.name == machine) {
            return {target, known.device};
        }
        names.push_back(known.name);
    }
    throw InputError(fmt::format("--machine has to be one of the [[machines]] in {}, which are: {}",
                                 assignment.file, names.empty() ? "none" : join(names, ", ")));
}

Machine machine_at(const RemoteMachine& destination, const std::string& settings,
                   const History& history) {
    return {
        destination.target,
        {counting_setup(history, settings, destination.device).value_or(Setup{}).device, settings}};
}

std::vector<SubmissionHistory> pending_on(const Machine& machine, const History& history) {
    std::vector<SubmissionHistory> pending;
    std::ranges::copy_if(history.submissions, std::back_inserter(pending),
                         [&](const SubmissionHistory& submission) {
                             return needs_run(submission, machine.target, machine.setup);
                         });
    return pending;
}

std::vector<SubmissionHistory> members_of(const TimingGroup& group, const History& history) {
    std::vector<SubmissionHistory> submissions;
    for (const auto& [id, result] : group) {
        submissions.push_back(*history.submission(id));
    }
    return submissions;
}

RunResults with_retimings_apart(RunResults run_results, const History& history,
                                const std::set<SubmissionId>& judged_now) {
    const Decision* freeze = history.freeze();
    for (auto& [id, run] : std::exchange(run_results.results, {})) {
        const auto [known, is_final] = counting_result(*history.submission(id), run.machine.setup);
        if (!is_final || !judges_student(run.verdict) || run.waivers != known->waivers ||
            (run.timing.empty() && judged_now.contains(id))) {
            run_results.results[id] = std::move(run);
        } else if (known->measurement &&
                   (freeze == nullptr || (known->id > history.last_frozen_result() &&
                                          !known->measurement->interleaved))) {
            run_results.retimings[known->id] = std::move(run);
        }
    }
    return run_results;
}

void require_frozen_settings(const History& history, const Assignment& assignment) {
    if (const std::string frozen = history.frozen_settings();
        !frozen.empty() && frozen != settings_digest(assignment)) {
        throw InputError(
            fmt::format("the task, cases, flags or limits have changed since the ranking "
                        "was made final. Change them back, or withdraw decision {}",
                        history.freeze()->id));
    }
}

} // namespace espgrade
