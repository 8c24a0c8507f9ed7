// Judges each call of one worker process.
#include "harness/judge/check.hpp"

#include "harness/compile/python_protocol.hpp"
#include "harness/judge/case_comparison.hpp"
#include "harness/judge/failed_call.hpp"
#include "harness/judge/simulated_cases.hpp"
#include "harness/run/worker_process.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

#include <csignal>

namespace espgrade {
namespace {

/// The worker reports a crash before it dies, and a forbidden system call brings SIGSYS.
int outside_signal_of(const EarlyExit& stop) {
    return stop.last_report || stop.exit_status.limit || stop.exit_status.signal == SIGSYS
               ? 0
               : stop.exit_status.signal;
}

/// Such code may be right on a GPU whose lanes happen to run in step.
bool depends_on_lockstep(const Finding& finding) {
    return finding.code.ends_with("warp_race") || finding.code == "caller_outside_mask";
}

/// The problem that the call's outputs belong to. It has its data, unless the keeper has found
/// every output right.
SharedProblem judged_problem(const Burst& burst, const Call& call) {
    const SharedProblem& given = burst.problems[call.position];
    return call.is_known_right ? given : with_data(given);
}

bool is_about_speed(const Finding& finding) {
    return finding.code == uncoalesced_code || finding.code == bank_conflicts_code ||
           finding.code == contended_atomics_code;
}

} // namespace

CheckedProcess::CheckedProcess(const JudgeContext& context, const Module& module,
                               std::span<const Case> cases, WorkerOptions options,
                               std::unique_ptr<WorkerProcess> waiting)
    : context_(context), module_(module),
      worker_(worker_for(context.platform, context.assignment.limits, module, cases,
                         std::move(options), std::move(waiting))) {}

void CheckedProcess::fail(Fault fault, const Case& test_case) {
    if (!outcome_.fault) {
        outcome_.note_verdict(test_case.name, fault.verdict);
        note_failing_case(fault, module_.source_name, test_case);
        outcome_.fault = std::move(fault);
    }
}

bool CheckedProcess::require_build_for(const Case& test_case) {
    const auto failure = module_.failed_builds.find(test_case.macros);
    if (failure == module_.failed_builds.end()) {
        return true;
    }
    outcome_.note_verdict(test_case.name, failure->second.verdict);
    if (outcome_.wrong_answers.empty()) {
        fail(failure->second, test_case);
        outcome_.is_inconclusive |= failure->second.compiler_ran_out_of_time;
    }
    return false;
}

void CheckedProcess::judge_early_exit(const EarlyExit& stop, const CallRecord& record,
                                      const Case& test_case) {
    was_stopped_ = true;
    outcome_.was_stopped_at_limit = stop.exit_status.limit.has_value();
    Fault fault =
        explain_early_exit(context_.platform, context_.assignment.limits,
                           module_.build_for(test_case), stop, time_limit_for(test_case, context_));
    if (const std::string error = text_of(record.launch_error);
        !error.empty() && fault.verdict == Verdict::runtime_error) {
        fault.feedback.add(
            NoteKind::cause, "failed_launch",
            fmt::format("A launch had failed with {}. {}", error,
                        explain_failed_launch(record, module_.build_for(test_case))));
    }
    if (fault.verdict == Verdict::time_limit && !test_case.is_small) {
        outcome_.note_verdict(test_case.name, Verdict::time_limit);
        outcome_.too_slow_on = test_case.name;
        if (stop.was_ended_by_watchdog()) {
            outcome_.remarks.add(NoteKind::advice, "watchdog",
                                 fault.message + " That counts as the time limit.");
        }
        return;
    }
    if (fault.verdict == Verdict::time_limit && !context_.platform.backend->is_timed() &&
        (!is_tiny(test_case) || module_.python)) {
        outcome_.ran_out_of_time_on_stand_in = true;
        fault = {Verdict::needs_gpu,
                 module_.python
                     ? "The simulator has not finished this case in time. Either the code "
                       "does not end, or it starts too many threads for the simulator."
                     : fmt::format("The {} is too slow for this code.",
                                   context_.platform.opencl ? "processor" : "emulator")};
    }
    outcome_.note_verdict(test_case.name, fault.verdict);
    if (outcome_.wrong_answers.empty() && !stop.exit_status.limit) {
        outcome_.outside_signal = outside_signal_of(stop);
        // Error checks end this way when a call is refused for what a neighbour holds.
        outcome_.is_inconclusive |= stop.last_report
                                        ? stop.last_report->code == "exception" ||
                                              stop.last_report->code == compile_limit_code
                                        : stop.exit_status.exit_code != 0;
    }
    // A wrong answer is the surer finding.
    if (outcome_.wrong_answers.empty() ||
        (fault.verdict != Verdict::time_limit && fault.verdict != Verdict::needs_gpu &&
         outside_signal_of(stop) == 0)) {
        fail(std::move(fault), test_case);
    }
}

bool CheckedProcess::judge_findings(const Call& call, const Case& test_case, bool is_wrong) {
    bool is_in_doubt = false;
    if (context_.platform.backend->access_checks != AccessChecks::the_target_itself) {
        return is_in_doubt;
    }
    // As on a GPU, an invalid access outranks a race.
    std::vector<Finding> findings = call.findings;
    std::ranges::stable_sort(findings, {}, [](const Finding& found) {
        return std::pair(found.code != "invalid_read", found.code != "race");
    });
    const bool warps_race = std::ranges::count(findings, "global_race", &Finding::code) > 0;
    for (const Finding& finding : findings) {
        if (outcome_.fault) {
            break;
        }
        if (is_about_speed(finding)) {
            outcome_.slow_accesses.push_back(finding);
            continue;
        }
        const bool is_fault = finding.code == "invalid_read" || finding.code == "race" ||
                              (finding.code == negative_index_code && is_wrong);
        const SanitizerPolicy policy =
            policy_for(finding.code == "race" ? SanitizerTool::racecheck : SanitizerTool::memcheck,
                       context_.assignment, module_);
        const auto text = [&] {
            return located_text(context_.platform, module_.build_for(test_case), finding);
        };
        if (is_fault && (policy == SanitizerPolicy::fail || is_wrong)) {
            fail({finding.code == "race" ? Verdict::data_race : Verdict::memory_error, text()},
                 test_case);
        } else if (depends_on_lockstep(finding) && is_wrong && !warps_race) {
            is_in_doubt = true;
            if (!outcome_.unsure_fault) {
                outcome_.unsure_fault = {
                    Verdict::needs_gpu,
                    text() + " Only a GPU can tell whether that makes the answer wrong."};
                note_failing_case(*outcome_.unsure_fault, module_.source_name, test_case);
            }
        } else if (!outcome_.remarks.has(finding.code) &&
                   (!is_fault || policy != SanitizerPolicy::off)) {
            outcome_.remarks.add(NoteKind::advice, finding.code, text());
        }
    }
    return is_in_doubt;
}

// Numba keeps `total = 0.0` in double precision on a GPU, but its simulator does not. Triton's
// interpreter adds in another order than a GPU.
bool CheckedProcess::may_be_simulators_rounding(const Problem& problem, const Call& call) {
    constexpr double most_rounding = 1e-4;
    if (!is_simulated(context_, module_) ||
        facts_of(problem, call, false).relative_error > most_rounding) {
        return false;
    }
    if (!outcome_.unsure_fault) {
        outcome_.unsure_fault = {
            Verdict::needs_gpu, "The answer is nearly right, but outside the allowed error. The "
                                "simulator rounds differently from a GPU, so only a GPU can tell."};
        note_failing_case(*outcome_.unsure_fault, module_.source_name, problem.test_case);
    }
    return true;
}

void CheckedProcess::judge_side_effects(const Call& call, const Case& test_case, bool is_wrong) {
    const Task& task = *context_.assignment.task;
    const bool is_forgiven = module_.waivers.contains("memcheck");
    if (call.stray_write && !is_forgiven) {
        fail({Verdict::memory_error, fmt::format("The call wrote {}.", *call.stray_write)},
             test_case);
    }
    if (call.changed_input && !is_forgiven) {
        fail({Verdict::memory_error,
              fmt::format("The call changed {0}[{1}]; {0} must stay unchanged.",
                          call.changed_input->buffer, call.changed_input->index)},
             test_case);
    }
    if (call.record.has_lost_buffer) {
        fail({Verdict::memory_error,
              fmt::format(
                  "When {} returns, the pointer to its {} names memory that is freed, or is not a "
                  "whole buffer on the device. Free only the buffer that you do not hand back.",
                  task.function.name, task.result)},
             test_case);
    }
    if (call.record.device_resets > 0) {
        const std::string on_device = task.buffer_names(BufferMemory::device);
        fail({Verdict::runtime_error,
              fmt::format("{} would free {}, and only the caller may. Remove it.",
                          module_.python ? "Closing or resetting the device" : "cudaDeviceReset()",
                          on_device.empty() ? "what the caller has on the device" : on_device)},
             test_case);
    }
    if (call.record.managed_refusals > 0 && is_wrong) {
        fail({Verdict::runtime_error, describe_managed_limit(context_.assignment.limits)},
             test_case);
    }
    if (call.output_changed_late && is_wrong) {
        Fault fault{Verdict::wrong_answer,
                    fmt::format("The {} was still being written after {} returned.", task.result,
                                task.function.name)};
        fault.feedback.add(NoteKind::cause, "unfinished",
                           fmt::format("All work on other host threads has to end before {} does.",
                                       task.function.name));
        fail(std::move(fault), test_case);
    }
}

void CheckedProcess::watch_margin(const Problem& problem, const Outputs& outputs) {
    constexpr double most_share = 0.75;
    for (std::size_t b = 0; b < outputs.size(); ++b) {
        const OutputView output(problem, outputs, b);
        for (std::size_t i = 0; i < output.size(); ++i) {
            // Rounding to an integer or to 16 bits moves a right value by a whole step.
            const bool is_coarse = !output.buffer.type.is_real() || output.buffer.type.bytes == 2;
            if (const double share = output.error_ratio(i); share > most_share && !is_coarse) {
                return outcome_.remarks.add(
                    NoteKind::advice, near_tolerance_code,
                    fmt::format("{}[{}] of case {} uses {:.0f}% of its tolerance",
                                output.buffer.name, i / output.buffer.type.lanes,
                                problem.test_case.name, 100 * share));
            }
        }
    }
}

void CheckedProcess::judge_unfinished_call(const Call& call, const EarlyExit& stop,
                                           const Case& test_case) {
    if (!stop.last_report || stop.last_report->code != "invalid_access") {
        judge_findings(call, test_case, false);
    }
    if (!stop.exit_status.limit && outside_signal_of(stop) == 0) {
        judge_opencl_errors(call, test_case, true);
    }
    judge_early_exit(stop, call.record, test_case);
}

std::optional<Call> CheckedProcess::call_and_judge(const Burst& burst) {
    const Case& test_case = burst.problems.front()->test_case;
    const Seconds limit = time_limit_for(test_case, context_);
    Call call = test_case.name == traced_case_ ? worker_->call(*burst.problems.front(), limit,
                                                               {.emulation = Emulation::traced})
                                               : worker_->call(burst, limit);
    outcome_.was_refused_memory |= call.was_refused_memory;
    if (call.early_exit) {
        judge_unfinished_call(call, *call.early_exit, test_case);
        return std::nullopt;
    }
    const SharedProblem problem = judged_problem(burst, call);
    const std::optional<Mismatch> mismatch =
        call.is_known_right ? std::nullopt : compare(*problem, call.outputs);
    if (context_.watches_margins && !mismatch && !call.is_known_right) {
        watch_margin(*problem, call.outputs);
    }
    const bool is_in_doubt = judge_findings(call, test_case, mismatch.has_value()) ||
                             (mismatch && may_be_simulators_rounding(*problem, call));
    judge_side_effects(call, test_case, mismatch.has_value());
    judge_cuda_errors(call.record, test_case, mismatch.has_value());
    judge_opencl_errors(call, test_case, mismatch.has_value());
    outcome_.note_verdict(test_case.name, !mismatch     ? Verdict::accepted
                                          : is_in_doubt ? Verdict::needs_gpu
                                                        : Verdict::wrong_answer);
    if (!is_in_doubt && !call.is_known_right && (mismatch || test_case.is_small)) {
        outcome_.cases.push_back(facts_of(*problem, call, !mismatch));
    }
    if (mismatch && !is_in_doubt) {
        const SharedProblem& before =
            call.position > 0 ? burst.problems[call.position - 1] : previous_right_;
        outcome_.wrong_answers.push_back(
            {problem, call.outputs, *mismatch,
             before ? right_outputs(*with_data(before)) : std::move(previous_outputs_)});
    }
    previous_right_ = call.is_known_right ? burst.problems.back() : nullptr;
    previous_outputs_ = std::move(call.outputs);
    return outcome_.fault ? std::nullopt : std::optional(std::move(call));
}

void CheckedProcess::require_parallel_work(const Case& test_case) {
    const std::optional<Call> call = call_and_judge(context_.problems.solved(test_case));
    if (!call || !is_faultless()) {
        return;
    }
    std::string reason;
    const LaunchShape& launch = call->record.largest_launch;
    if (call->record.parallel_launches > 0) {
        const SharedProblem again = context_.problems.solved(test_case, 1);
        const Call without = worker_->call(*again, time_limit_for(test_case, context_),
                                           {.skip_parallel_launches = true});
        was_stopped_ = without.early_exit.has_value();
        outcome_.is_inconclusive =
            without.was_refused_memory ||
            (was_stopped_ && without.early_exit->exit_status.limit == Limit::time);
        outcome_.outside_signal = was_stopped_ ? outside_signal_of(*without.early_exit) : 0;
        if (without.early_exit || compare(*again, without.outputs)) {
            return;
        }
        reason = "they are still right when every launch of several blocks is left out";
    } else if (call->record.launches == 0) {
        reason = "no kernel was launched";
    } else {
        reason = fmt::format("the largest launch has {} of {}",
                             counted(static_cast<std::size_t>(launch.block_count()), "block"),
                             counted(static_cast<std::size_t>(launch.block_size()), "thread"));
    }
    fail({Verdict::not_parallel,
          fmt::format("The {}s are right, but {}", context_.assignment.task->result,
                      in_track_words(context_.assignment.track,
                                     reason + ". The work has to be done on the GPU, by several "
                                              "blocks of several threads."))},
         test_case);
}

/// Runs the yardstick after an early exit. If the card has failed, that must not cost anyone
/// points.
void CheckedProcess::require_sound_device() const {
    const Platform& platform = context_.platform;
    const SharedProblem problem = context_.problems.solved(small_cases(context_.assignment).back());
    WorkerProcess worker(platform, context_.assignment.limits, platform.yardstick_or_copy(),
                         {&problem->test_case, 1});
    call_reference(worker, *problem, platform.has_yardstick());
}

Outcome CheckedProcess::conclude() {
    std::string& output = outcome_.remarks.program_output = worker_->finish().output;
    if (output.size() > context_.kept_output_bytes) {
        output.resize(context_.kept_output_bytes);
        output += fmt::format("\n(cut after {} bytes)\n", output.size());
    }
    if (was_stopped_ && context_.platform.backend->is_gpu) {
        require_sound_device();
    }
    return std::move(outcome_);
}

} // namespace espgrade
