#include "harness/grading/grader.hpp"

#include "harness/compile/remedies.hpp"
#include "harness/grading/head_start.hpp"
#include "harness/grading/secret_inputs.hpp"
#include "harness/judge/affordable_cases.hpp"
#include "harness/judge/explain.hpp"
#include "harness/judge/hangs.hpp"
#include "harness/judge/large_launches.hpp"
#include "harness/judge/python_warm_up.hpp"
#include "harness/judge/result_of.hpp"
#include "harness/judge/simulated_cases.hpp"
#include "harness/judge/source_causes.hpp"
#include "harness/profile/speed_stage.hpp"
#include "harness/support/parallel.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// Whether other programs on the device may have caused this outcome.
bool should_rerun_alone(const Outcome& outcome) {
    return outcome.ran_out_of_time() || outcome.is_inconclusive || outcome.outside_signal != 0 ||
           (outcome.fault && outcome.was_refused_memory);
}

std::vector<Case> large_and_timed_cases(const Assignment& assignment) {
    std::vector<Case> cases = large_cases(assignment);
    std::ranges::copy(assignment.cases.timed, std::back_inserter(cases));
    return cases;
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

/// Adds what a stand-in for a GPU can tell of the large cases.
void stand_in_for_timing(const JudgeContext& context, const Module& module, Outcome& outcome) {
    const std::vector<Case> large = large_and_timed_cases(context.assignment);
    if (context.platform.backend->tries_large_cases) {
        return check_affordable_cases(context, module, large, outcome);
    }
    check_large_launches(context, module, large, outcome);
}

/// The head start's own workers need cores and the card's memory too.
int processes_for_warm_up(const Platform& platform) {
    constexpr int most_processes = 8;
    const int room_on_card = platform.gpu.value_or(Gpu{}).most_checks_at_once() - 2;
    return std::clamp(std::min(usable_cores() / 2, room_on_card), 1, most_processes);
}

} // namespace

Grader::Grader(const Platform& platform, Assignment assignment, GraderOptions options)
    : assignment_(std::move(assignment)), options_(std::move(options)),
      problems_(platform, assignment_, options_.seeds),
      context_{platform, assignment_, problems_, options_.watches_margins},
      schedule_(context_, [this] { return make_timer(); }, Seconds(options_.is_live ? 2 : 3600)) {
    if (options_.purpose == Purpose::self_check) {
        context_.kept_output_bytes = std::size_t{200} * 1024;
    }
    // Secret inputs never go to the disk, and whoever verifies a task wants to see its code run.
    if (options_.seeds.checked == Seeds{}.checked && !options_.watches_margins) {
        problems_.use_files();
    }
}

Facts Grader::run(Job job) {
    if (job.sources.empty()) {
        return {{Verdict::missing, "No solution was found.", context_.platform.machine}};
    }
    Run run{std::move(job), DeviceSchedule::Place(schedule_)};
    const bool is_timed = run.job.only_cases.empty() && context_.platform.backend->is_timed() &&
                          assignment_.is_timed();
    if (is_timed) {
        start_early_work(run);
    }
    TimedRun measured{check_small_cases(run)};
    if (is_timed && !measured.outcome.fault) {
        Feedback remarks = std::move(measured.outcome.remarks);
        measured = time(run);
        merge_feedback(remarks, measured.outcome.remarks);
        measured.outcome.remarks = std::move(remarks);
    }
    run.loan.reset();
    if (run.job.only_cases.empty() && assignment_.rubric.goes_by_case(PartKind::correct)) {
        judge_each_case(run, measured.outcome);
    }
    std::optional<Profile> profile = explain_speed(run.job, measured);
    Facts facts = facts_of(std::move(run.job), std::move(measured));
    facts.result.profile = std::move(profile);
    return facts;
}

std::optional<Profile> Grader::explain_speed(const Job& job, TimedRun& measured) {
    const auto say_why_none = [&](std::string_view reason) {
        if (job.wants_profile) {
            measured.outcome.remarks.add(NoteKind::unchecked, "profile",
                                         fmt::format("No profile was made, because {}.", reason));
        }
    };
    if (measured.outcome.has_failed() || !job.only_cases.empty()) {
        say_why_none("the code has to be accepted first");
        return std::nullopt;
    }
    if (is_simulated(context_, job.module)) {
        say_why_none("that takes a GPU for code in Python");
        return std::nullopt;
    }
    const SpeedStage stage{context_, job.sources, job.module, schedule_.yardstick_speed()};
    const bool has_public_inputs =
        options_.seeds.checked == Seeds{}.checked && options_.seeds.timed == Seeds{}.timed;
    try {
        // A profile shows what the program does with its inputs, so it never gets secret ones.
        if (job.wants_profile && has_public_inputs) {
            return make_profile(stage, measured, [&] { return lock_device(LockMode::exclusive); });
        }
        add_hints(stage, measured);
    } catch (const std::exception& error) {
        // The verdict and the speed stand, whatever becomes of the advice.
        throw_if_interrupted();
        say_why_none(error.what());
    }
    return std::nullopt;
}

/// The device is idle while the job compiles, so the timing is prepared meanwhile.
void Grader::start_early_work(Run& run) {
    if (options_.purpose == Purpose::self_check && !options_.watches_margins &&
        run.job.module.path.empty() && HeadStart::suits(context_.platform)) {
        run.loan = schedule_.borrow_timer_if_alone();
    }
    if (!run.loan) {
        schedule_.prepare_timing();
    }
}

// The stages before the timing: compile, check, sanitize, explain.
Outcome Grader::run_stages(Run& run, LockMode mode) {
    Job& job = run.job;
    const std::vector<Case> cases = first_cases(job);
    std::optional<HeadStart> head_start;
    std::function<void()> begin_head_start;
    if (run.loan && mode == LockMode::shared) {
        begin_head_start = [&] {
            head_start.emplace(context_, run.loan->timer, job.sources, job.module, cases);
        };
    }
    if (const std::optional<Fault> fault = compile(job, mode, begin_head_start)) {
        return {.fault = fault, .is_inconclusive = fault->compiler_ran_out_of_time};
    }
    // A head start that has workers waiting also holds the device.
    std::optional<StartedWorkers> started = head_start ? head_start->finish() : std::nullopt;
    const std::optional<DeviceLock> lock =
        started ? std::nullopt : std::optional(lock_device(mode));
    StartedWorkers workers = std::move(started).value_or(StartedWorkers());

    Outcome outcome = check(context_, job.module, cases, std::move(workers.for_check));
    outcome =
        sanitize(context_, job.module, cases, std::move(outcome), std::move(workers.sanitizers));
    outcome = explain(context_, job.module, std::move(outcome));
    if (outcome.fault) {
        weigh_against_source(context_, job.sources, job.module, *outcome.fault);
    } else if (job.only_cases.empty() && !context_.platform.backend->is_timed() &&
               !job.module.python) {
        stand_in_for_timing(context_, job.module, outcome);
    }
    return outcome;
}

// The timing. It also checks the large cases.
TimedRun Grader::time(Run& run) {
    try {
        TimedRun measured = run.loan ? schedule_.time_at_once(*run.loan, run.job.module)
                                     : run.place.time(run.job.module);
        run.loan.reset();
        conclude_timing(run.job, measured.outcome);
        return measured;
    } catch (const MachineError& error) {
        return {machine_failure(error.what())};
    }
}

Facts Grader::facts_of(Job job, TimedRun measured) {
    Facts facts{result_of(context_, std::move(measured.outcome), std::move(measured.timing),
                          language_of(job.sources))};
    facts.result.waivers = job.waivers;
    for (CaseResult& row : facts.result.cases) {
        if (measured.yardstick_seconds.contains(row.name)) {
            row.yardstick_seconds = measured.yardstick_seconds.at(row.name);
        }
    }
    facts.yardstick_speed = facts.result.timing.empty() ? 0 : schedule_.yardstick_speed();
    facts.module = job.module;
    if (options_.seeds.checked != Seeds{}.checked && needs_public_run(facts.result)) {
        std::call_once(made_public_grader_, [&] {
            Assignment without_points = assignment_; // That spares it judge_each_case().
            without_points.rubric.parts.clear();
            public_grader_ = std::make_unique<Grader>(context_.platform, std::move(without_points));
        });
        job.name.clear();
        job.only_cases = cases_for_public_run(facts.result, assignment_);
        if (Result shown = public_grader_->run(std::move(job)).result;
            shown.verdict != Verdict::machine_error) {
            facts.in_public = std::move(shown);
        }
    }
    return facts;
}

// What follows makes sure that a fault is the student's own.

Outcome Grader::check_small_cases(Run& run) {
    // A student's check on the emulator shares nothing, so a second run would only repeat the
    // first.
    const bool has_neighbours =
        options_.purpose == Purpose::grading || context_.platform.backend->is_timed();
    Outcome outcome = try_small_cases(run, LockMode::shared);
    if (has_neighbours && should_rerun_alone(outcome)) {
        run.loan.reset();
        const DeviceSchedule::TurnAlone alone =
            run.place.wait_to_run_alone(options_.is_live ? cores_beside_run_alone() : 0);
        if (!run.job.name.empty()) {
            options_.notify(fmt::format("running {} again, alone", run.job.name));
        }
        outcome = try_small_cases(run, LockMode::exclusive);
    }
    if (outcome.fault) {
        run.loan.reset();
        check_past_fault(run.job, first_cases(run.job), outcome);
    }
    return outcome;
}

Outcome Grader::try_small_cases(Run& run, LockMode mode) {
    Module& module = run.job.module;
    try {
        // A mistake in the task's interface would otherwise show in the submission's compilation.
        std::ignore = context_.platform.task_code();
        Outcome outcome = run_stages(run, mode);
        if (outcome.fault || should_rerun_alone(outcome)) {
            // The steps below take locks of their own, and would wait for ever for this job's.
            run.loan.reset();
        }
        if (const std::optional<Note> excuse = excuse_for_added_cases(outcome, module)) {
            module.waivers.insert(added_cases_waiver);
            outcome = run_stages(run, mode);
            module.remarks.add(*excuse);
        }
        // A large case comes here only if nothing is timed. Its second run, alone, is the one that
        // counts.
        if (mode == LockMode::exclusive) {
            tell_hang_from_slowness(run.job, outcome);
        }
        confirm_fault(outcome, first_cases(run.job));
        if (outcome.fault && outcome.was_refused_memory && mode == LockMode::exclusive) {
            if (const std::string trouble =
                    context_.platform.backend->disturbance(assignment_.timing, 0);
                !trouble.empty()) {
                return machine_failure("the GPU had no memory for the solution while " + trouble);
            }
        }
        merge_feedback(outcome.remarks, module.remarks);
        return outcome;
    } catch (const MachineError& error) {
        Outcome outcome = machine_failure(error.what());
        outcome.is_inconclusive = options_.purpose == Purpose::grading;
        return outcome;
    }
}

void Grader::conclude_timing(const Job& job, Outcome& outcome) {
    tell_hang_from_slowness(job, outcome);
    confirm_fault(outcome, large_cases(assignment_));
    check_past_fault(job, large_and_timed_cases(assignment_), outcome);
    // Only a job that has passed the small cases is timed.
    for (const Case& test_case : small_cases(assignment_)) {
        if (applies(context_, job.module, test_case)) {
            outcome.note_verdict(test_case.name, Verdict::accepted);
        }
    }
}

void Grader::confirm_fault(const Outcome& outcome, std::span<const Case> cases) {
    if (!outcome.fault || !judges_student(outcome.fault->verdict)) {
        return;
    }
    const bool is_stored = options_.purpose == Purpose::grading || options_.is_live;
    if (is_stored) {
        machine_proof_.require();
    } else {
        machine_proof_.require_now_or_earlier();
    }
    // Whoever verifies a task wants to see each solution's own fault. A built-in task is sound, so
    // a student need not wait for its yardstick.
    if (!context_.watches_margins && (is_stored || !assignment_.task->is_built_in)) {
        yardstick_check_.require_right_on(cases);
    }
}

void Grader::check_past_fault(const Job& job, std::span<const Case> cases, Outcome& outcome) {
    if (outcome.fault && judges_student(outcome.fault->verdict) && !job.module.path.empty() &&
        !cases_not_reached(job.module, cases, outcome).empty()) {
        try {
            const DeviceLock lock = lock_device(LockMode::shared);
            check_cases_not_reached(context_, job.module, cases, outcome);
        } catch (const MachineError&) {
            return; // The remaining cases stay without a verdict, and the submission keeps its own.
        }
    }
}

std::optional<Note> Grader::excuse_for_added_cases(const Outcome& outcome, const Module& module) {
    if (!outcome.fault || module.path.empty() || context_.watches_margins ||
        module.waivers.contains(added_cases_waiver)) {
        return std::nullopt;
    }
    const std::string failure = yardstick_check_.failure_on_added_cases();
    if (failure.empty()) {
        return std::nullopt;
    }
    return Note{NoteKind::flag, "added_cases_left_out",
                fmt::format("The added cases are left out, as the task's own {} fails them. {} "
                            "State the sizes that students may rely on as the task's promises.",
                            yardstick_file(assignment_.track), failure)};
}

void Grader::tell_hang_from_slowness(const Job& job, Outcome& outcome) {
    if (outcome.fault || !outcome.too_slow_on) {
        return;
    }
    const std::vector<Case> cases = all_cases(assignment_);
    const Case& too_slow = *std::ranges::find(cases, *outcome.too_slow_on, &Case::name);
    const DeviceLock lock = lock_device(LockMode::exclusive);
    outcome.fault = hang_on(context_, job.sources, job.module, too_slow);
    if (outcome.fault) {
        outcome.too_slow_on.reset();
    }
}

Outcome Grader::machine_failure(std::string_view cause) const {
    return {Fault{Verdict::machine_error,
                  fmt::format("Not judged: {}.", with_remedy(context_.platform, cause))}};
}

DeviceLock Grader::lock_device(LockMode mode) {
    // All threads wait at once, and one line says enough.
    return {context_.platform, mode, [this](std::string_view text) {
                std::call_once(said_waiting_, options_.notify, text);
            }};
}

std::optional<Fault> Grader::compile(Job& job, LockMode mode,
                                     const std::function<void()>& begin_head_start) {
    if (!job.module.path.empty()) {
        return std::nullopt;
    }
    std::optional<DeviceLock> lock;
    const auto begin_long_work = [&](bool needs_device) {
        if (begin_head_start) {
            begin_head_start();
        } else if (needs_device) {
            lock = lock_device(mode);
        }
    };
    if (!is_python(job.sources)) {
        // nvcc does not use the GPU, so it need not wait for other users. Other compilers do.
        begin_long_work(context_.platform.backend->compiles_on_device);
    }
    Build build = context_.platform.compile_to_judge(assignment_, job.sources);
    if (auto* fault = std::get_if<Fault>(&build)) {
        return std::move(*fault);
    }
    job.module = std::get<Module>(std::move(build));
    job.module.waivers = job.waivers;
    if (job.module.python) {
        begin_long_work(true);
        // A job with a head start is alone on the machine, and somebody waits for it.
        warm_up_python(context_, job.module,
                       begin_head_start ? processes_for_warm_up(context_.platform) : 1);
    }
    return std::nullopt;
}

std::vector<Case> Grader::first_cases(const Job& job) const {
    if (!job.only_cases.empty()) {
        return job.only_cases;
    }
    // The large cases are usually checked during the timing.
    return context_.platform.backend->is_timed() && !assignment_.is_timed()
               ? all_cases(assignment_)
               : small_cases(assignment_);
}

std::unique_ptr<Timer> Grader::make_timer() {
    const Inputs inputs = options_.purpose == Purpose::self_check ? Inputs::repeated
                          : options_.is_live                      ? Inputs::unseen_but_few
                                                                  : Inputs::unseen;
    return std::make_unique<Timer>(context_, options_.purpose, inputs, options_.notify,
                                   [this](const Timing& timing) {
                                       if (yardsticks_of_rounds_ != nullptr) {
                                           yardsticks_of_rounds_->push_back(timing);
                                       } else {
                                           options_.on_yardstick(timing);
                                       }
                                   });
}

} // namespace espgrade
