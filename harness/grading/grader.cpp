#include "harness/grading/grader.hpp"

#include "harness/compile/remedies.hpp"
#include "harness/grading/head_start.hpp"
#include "harness/judge/affordable_cases.hpp"
#include "harness/judge/explain.hpp"
#include "harness/judge/hangs.hpp"
#include "harness/judge/large_launches.hpp"
#include "harness/judge/sanitizer.hpp"
#include "harness/judge/source_causes.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/parallel.hpp"
#include "harness/timing/emulated_hints.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

void try_to_prepare(Timer& timer) {
    try {
        timer.prepare();
    } catch (const MachineError&) {
        return; // The time stage tries again, with the device to itself, and says what is wrong.
    }
}

bool should_rerun_alone(const Outcome& outcome) {
    return outcome.ran_out_of_time() || outcome.is_inconclusive || outcome.outside_signal != 0 ||
           (outcome.fault && outcome.was_refused_memory);
}

/// The source may cast doubt on a fault, or else show its cause.
void weigh_against_source(const JudgeContext& context, const Sources& sources, const Module& module,
                          Fault& fault) {
    if (!module.doubt.empty() && judges_student(fault.verdict)) {
        fault.verdict = Verdict::needs_gpu;
        fault.message += ' ' + module.doubt;
    } else {
        add_source_causes(context, sources, module, fault);
    }
}

/// What a stand-in for a GPU can tell of the large cases and of speed.
void stand_in_for_timing(const JudgeContext& context, const Module& module,
                         std::span<const Case> cases, Outcome& outcome) {
    std::vector<Case> large = large_cases(context.assignment);
    std::ranges::copy(context.assignment.cases.timed, std::back_inserter(large));
    if (context.platform.backend->tries_large_cases) {
        return check_affordable_cases(context, module, large, outcome);
    }
    const CallRecord launches = check_large_launches(context, module, large, outcome);
    if (const Case* traced = traced_case(cases);
        traced != nullptr && !outcome.fault && module.doubt.empty()) {
        add_emulated_hints(context, module, *traced, launches, outcome);
    }
}

} // namespace

Grader::Grader(const Platform& platform, const Assignment& assignment, Seeds seeds, Purpose purpose,
               Notify notify, Timer::OnYardstick on_yardstick)
    : problems_(platform, assignment, std::move(seeds)), context_{platform, assignment, problems_},
      purpose_(purpose), notify_(std::move(notify)),
      timer_(context_, purpose, notify_, std::move(on_yardstick)) {
    if (purpose == Purpose::self_check) {
        context_.kept_output_bytes = std::size_t{200} * 1024;
    }
}

// A submission's whole way: compile, check, sanitize, explain, time. The first four run side by
// side for the group, while a timing needs the device to itself.
void Grader::grade(std::span<Candidate> group, const Plan& plan, const OnResult& on_result) {
    const Timer::DeviceSession session(timer_);
    const Judge run_stages = [&](Candidate& candidate, LockMode mode) {
        std::optional<HeadStart> head_start;
        if (mode == LockMode::shared && candidate.module.path.empty() &&
            gets_head_start(group, plan)) {
            head_start.emplace(context_, timer_, candidate.sources, plan.cases);
        }
        Build build = compile(candidate, mode);
        if (const auto* fault = std::get_if<Fault>(&build)) {
            return Outcome{.fault = *fault, .is_inconclusive = fault->compiler_ran_out_of_time};
        }
        const Module& module = candidate.module = std::get<Module>(std::move(build));
        std::optional<WaitingSanitizers> waiting = head_start ? head_start->finish() : std::nullopt;
        const std::optional<DeviceLock> turn =
            waiting ? std::nullopt : std::optional(lock_device(mode));
        Outcome outcome = check(context_, module, plan.cases);
        outcome = sanitize(context_, module, plan.cases, std::move(outcome),
                           std::move(waiting).value_or(WaitingSanitizers()));
        outcome = explain(context_, module, std::move(outcome));
        if (outcome.fault) {
            weigh_against_source(context_, candidate.sources, module, *outcome.fault);
        } else if (plan.is_timed && !context_.platform.backend->is_timed()) {
            stand_in_for_timing(context_, module, plan.cases, outcome);
        }
        return outcome;
    };
    const Judge judge = [&](Candidate& candidate, LockMode mode) {
        // A mistake in the task's interface would else show in the submission's compilation.
        std::ignore = context_.platform.task_code();
        Outcome outcome = run_stages(candidate, mode);
        // Confirming a fault, and a run alone, take locks of their own.
        if (gets_head_start(group, plan) && (outcome.fault || should_rerun_alone(outcome))) {
            timer_.unlock_device();
        }
        if (const std::optional<Note> excuse = excuse_for_added_cases(outcome, candidate)) {
            candidate.module.waivers.insert(added_cases_waiver);
            outcome = run_stages(candidate, mode);
            candidate.module.remarks.add(*excuse);
        }
        // Only `check --case` has a large case here. Its second run, alone, is the one that counts.
        if (mode == LockMode::exclusive) {
            tell_hang_from_slowness(candidate, outcome);
        }
        confirm_fault(outcome, plan.cases);
        return outcome;
    };
    const std::vector<std::size_t> passed = judge_all(group, plan, judge, on_result);
    for (const auto row : chunks_of(std::span(passed), timer_.timings_in_a_row())) {
        time(group, row);
        for (const std::size_t i : row) {
            on_result(i, result_of(std::move(group[i].outcome), group[i].timing));
        }
    }
}

Result Grader::grade(Candidate candidate, const Plan& plan) {
    Result only;
    grade({&candidate, 1}, plan, [&](std::size_t, Result result) { only = std::move(result); });
    return only;
}

bool Grader::gets_head_start(std::span<const Candidate> group, const Plan& plan) const {
    return purpose_ == Purpose::self_check && group.size() == 1 && plan.is_timed &&
           HeadStart::suits(context_.platform);
}

Outcome Grader::machine_failure(std::string_view cause) const {
    return {Fault{Verdict::machine_error,
                  fmt::format("Not judged: {}.", with_remedy(context_.platform, cause))}};
}

void Grader::confirm_fault(const Outcome& outcome, std::span<const Case> cases) {
    if (!outcome.fault || !judges_student(outcome.fault->verdict)) {
        return;
    }

    if (are_verdicts_stored_) {
        machine_proof_.require();
    } else {
        machine_proof_.require_now_or_earlier();
    }
    // Whoever verifies a task wants to see each solution's own fault. A built-in task is sound, so
    // a student need not wait for its yardstick.
    if (!context_.watches_margins &&
        (are_verdicts_stored_ || !context_.assignment.task->is_built_in)) {
        yardstick_check_.require_right_on(cases);
    }
}

void Grader::conclude_timing(const Candidate& candidate, Outcome& outcome) {
    tell_hang_from_slowness(candidate, outcome);
    if (outcome.fault) {
        // Confirming a fault takes a lock of its own.
        timer_.unlock_device();
        confirm_fault(outcome, large_cases(context_.assignment));
    }
}

std::optional<Note> Grader::excuse_for_added_cases(const Outcome& outcome,
                                                   const Candidate& candidate) {
    if (!outcome.fault || candidate.module.path.empty() || context_.watches_margins ||
        candidate.module.waivers.contains(added_cases_waiver)) {
        return std::nullopt;
    }
    const std::string failure = yardstick_check_.failure_on_added_cases();
    if (failure.empty()) {
        return std::nullopt;
    }
    return Note{NoteKind::flag, "added_cases_left_out",
                fmt::format("The added cases are left out, as the task's own {} fails them. {} "
                            "State the sizes that students may rely on as the task's promises.",
                            yardstick_file(context_.assignment.track), failure)};
}

void Grader::tell_hang_from_slowness(const Candidate& candidate, Outcome& outcome) {
    if (outcome.fault || !outcome.too_slow_on) {
        return;
    }
    const std::vector<Case> cases = all_cases(context_.assignment);
    const Case& too_slow = *std::ranges::find(cases, *outcome.too_slow_on, &Case::name);
    timer_.unlock_device();
    const DeviceLock turn = lock_device(LockMode::exclusive);
    outcome.fault = hang_on(context_, candidate.sources, candidate.module, too_slow);
    if (outcome.fault) {
        outcome.too_slow_on.reset();
    }
}

DeviceLock Grader::lock_device(LockMode mode) {
    // All threads wait at once, and one line says enough.
    return {context_.platform, mode,
            [this](std::string_view text) { std::call_once(said_waiting_, notify_, text); }};
}

Build Grader::compile(const Candidate& candidate, LockMode mode) {
    if (!candidate.module.path.empty()) {
        return candidate.module;
    }
    // nvcc takes nothing from a timing on the GPU, but other compilers would disturb theirs.
    std::unique_ptr<DeviceLock> turn;
    if (context_.platform.backend->compiles_on_device) {
        turn = std::make_unique<DeviceLock>(lock_device(mode));
    }
    Build build = context_.platform.compile_to_judge(context_.assignment, candidate.sources);
    if (auto* module = std::get_if<Module>(&build)) {
        module->waivers = candidate.waivers;
    }
    return build;
}

Outcome Grader::judge_once(Candidate& candidate, const Judge& judge, LockMode mode) const {
    try {
        Outcome outcome = judge(candidate, mode);
        if (outcome.fault && outcome.was_refused_memory && mode == LockMode::exclusive) {
            if (const std::string trouble =
                    context_.platform.backend->disturbance(context_.assignment.timing, 0);
                !trouble.empty()) {
                return machine_failure("the GPU had no memory for it while " + trouble);
            }
        }
        merge_feedback(outcome.remarks, candidate.module.remarks);
        return outcome;
    } catch (const MachineError& error) {
        Outcome outcome = machine_failure(error.what());
        outcome.is_inconclusive = purpose_ == Purpose::grading;
        return outcome;
    }
}

std::vector<std::size_t> Grader::judge_all(std::span<Candidate> group, const Plan& plan,
                                           const Judge& judge, const OnResult& on_result) {
    const bool is_timed = plan.is_timed && context_.platform.backend->is_timed();
    // A student's check on the emulator shares nothing, so a second run would only repeat the
    // first.
    const bool has_neighbours =
        purpose_ == Purpose::grading || context_.platform.backend->is_timed();
    enum class Next : std::uint8_t { nothing, run_alone, timing };
    std::vector<Next> next(group.size());
    const auto judge_in = [&](std::size_t i, LockMode mode) {
        const Outcome& outcome = group[i].outcome = judge_once(group[i], judge, mode);
        next[i] = mode == LockMode::shared && has_neighbours && should_rerun_alone(outcome)
                      ? Next::run_alone
                  : is_timed && !outcome.fault ? Next::timing
                                               : Next::nothing;
        if (next[i] == Next::nothing) {
            on_result(i, result_of(std::move(group[i].outcome)));
            group[i] = {}; // Its files and memory are free for the next.
        }
    };
    for_each_parallel(group.size() + 1, plan.jobs, [&](std::size_t task) {
        if (task > 0) {
            judge_in(task - 1, LockMode::shared);
        } else if (is_timed && !gets_head_start(group, plan)) {
            try_to_prepare(timer_);
        }
    });
    std::vector<std::size_t> passed;
    for (std::size_t i = 0; i < group.size(); ++i) {
        // Only now, since each would otherwise stop all jobs until the device is empty.
        if (next[i] == Next::run_alone) {
            if (!group[i].student.empty()) {
                notify_(fmt::format("running {} again, alone", group[i].student));
            }
            judge_in(i, LockMode::exclusive);
        }
        if (next[i] == Next::timing) {
            passed.push_back(i);
        }
    }
    if (passed.size() > 1) {
        notify_(fmt::format("timing the {} that passed the small cases", passed.size()));
    }
    return passed;
}

void Grader::time(std::span<Candidate> group, std::span<const std::size_t> row) {
    std::vector<Module> modules;
    std::ranges::transform(row, std::back_inserter(modules),
                           [&](std::size_t i) { return group[i].module; });
    try {
        std::vector<TimedRun> all = timer_.time_once(modules);
        for (std::size_t k = 0; k < row.size(); ++k) {
            conclude_timing(group[row[k]], all[k].outcome);
            Candidate& candidate = group[row[k]];
            merge_feedback(candidate.outcome.remarks, all[k].outcome.remarks);
            all[k].outcome.remarks = std::move(candidate.outcome.remarks);
            candidate.outcome = std::move(all[k].outcome);
            candidate.timing = std::move(all[k].timing);
        }
    } catch (const MachineError& error) {
        // The keeper may be what has failed, and the next turn has a new one.
        timer_.unlock_device();
        for (const std::size_t i : row) {
            group[i].outcome = machine_failure(error.what());
        }
    }
}

Result Grader::result_of(Outcome outcome, Timing timing) const {
    Result result{Verdict::accepted,
                  "Right on every case.",
                  context_.platform.machine,
                  {},
                  std::move(timing)};
    if (outcome.fault) {
        result.verdict = outcome.fault->verdict;
        result.message = std::move(outcome.fault->message);
        result.feedback = std::move(outcome.fault->feedback);
    } else if (outcome.too_slow_on) {
        result.message =
            fmt::format("Right on every case that it finished, but too slow to be timed: "
                        "case {} takes it over {}.",
                        *outcome.too_slow_on,
                        outcome.remarks.has("watchdog")
                            ? "the driver's time limit"
                            : fmt::format("{:g} s", context_.assignment.limits.large_case.count()));
        result.feedback.add(NoteKind::unchecked, "too_slow",
                            "The large cases from that one on. The working points are kept.");
    }
    result.is_unranked = outcome.is_unranked;
    merge_feedback(result.feedback, outcome.remarks);
    if (const std::string& unchecked = context_.platform.backend->left_unchecked;
        !unchecked.empty() && result.verdict != Verdict::compile_error &&
        result.verdict != Verdict::machine_error) {
        result.message = outcome.fault || outcome.too_slow_on ? result.message
                         : context_.platform.backend->tries_large_cases
                             ? "Right on every case that was run."
                             : "Right on every small case.";
        result.feedback.add(NoteKind::unchecked, std::string(name_of(result.machine.target)),
                            unchecked);
    }
    return result;
}

} // namespace espgrade
