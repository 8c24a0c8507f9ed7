#include "harness/judge/large_launches.hpp"

#include "harness/judge/failed_call.hpp"

#include <fmt/core.h>

#include <sstream>

namespace espgrade {
namespace {

/// Host code that takes longer is doing the work itself.
constexpr Seconds host_code_limit{2};

const Finding* finding_of(const Call& call, std::string_view code) {
    const auto found = std::ranges::find(call.findings, code, &Finding::code);
    return found != call.findings.end() ? &*found : nullptr;
}

/// Gives the name of its error.
std::string read_launch(const Finding& finding, LaunchShape& shape) {
    std::string error;
    std::istringstream(finding.text) >> shape.blocks[0] >> shape.blocks[1] >> shape.blocks[2] >>
        shape.threads[0] >> shape.threads[1] >> shape.threads[2] >> shape.shared_bytes >> error;
    return error;
}

void judge_refusal(const JudgeContext& context, const Module& module, const Case& test_case,
                   const Call& call, const Finding& refusal, Outcome& outcome) {
    const Module& build = module.build_for(test_case);
    CallRecord record = call.record;
    const std::string error = read_launch(refusal, record.failed_launch);
    set_text(record.launch_error, error.c_str());
    const std::string line = source_line(context.platform, build, refusal.code_offsets[0]);
    const std::string message =
        fmt::format("A launch{} fails with {}.", line.empty() ? "" : " at " + line, error);
    // Code that has seen the error and goes on may have found another way.
    if (call.early_exit ? call.early_exit->exit_status.limit || call.early_exit->last_report
                        : call.record.unchecked_error[0] == '\0') {
        return outcome.remarks.add(NoteKind::advice, "failed_launch",
                                   fmt::format("In case {}: {} {}", test_case.name, message,
                                               explain_failed_launch(record, build)));
    }
    Fault& fault = outcome.fault.emplace(Fault{Verdict::runtime_error, message});
    fault.feedback.add(NoteKind::cause, "failed_launch", explain_failed_launch(record, build));
    note_failing_case(fault, module.source_name, test_case);
}

std::vector<EmulatedLaunches> seen_launches(const Call& call, const Module& build) {
    std::vector<EmulatedLaunches> all;
    for (const Finding& finding : call.findings) {
        if (finding.code != largest_launch_code) {
            continue;
        }
        EmulatedLaunches& own = all.emplace_back();
        read_launch(finding, own.largest);
        own.count = first_number(finding.text, R"( (\d{1,9})$)");
        own.code_offset = finding.code_offsets[0];
        own.launched_at = finding.code_offsets[1];
        for (const CompiledKernel& kernel : build.kernels) {
            if (own.code_offset - kernel.code_start < kernel.code_end - kernel.code_start) {
                own.symbol = kernel.name;
            }
        }
    }
    return all;
}

} // namespace

void check_large_launches(const JudgeContext& context, const Module& module,
                          std::span<const Case> cases, Outcome& outcome) {
    const Assignment& assignment = context.assignment;

    if (!module.doubt.empty()) {
        outcome.remarks.add(NoteKind::unchecked, "large_launches",
                            "Whether the launches of the large cases stay within CUDA's limits. "
                            "The emulator defines __CUDA_ARCH__ for host code too, so it may see "
                            "other launches than a GPU would.");
        return;
    }
    for (const Case& test_case : cases) {
        const bool is_first_timed =
            assignment.is_timed() && test_case.name == assignment.cases.timed.front().name;
        if (module.is_forgiven(test_case)) {
            continue;
        }
        const Module& build = module.build_for(test_case);
        WorkerProcess worker(context.platform, assignment.limits, build, {});
        Call call = worker.call_without_kernels(test_case, host_code_limit);
        // What only a first call does, such as allocating a buffer to keep, is not timed.
        if (is_first_timed && !call.early_exit &&
            finding_of(call, refused_launch_code) == nullptr) {
            call = worker.call_without_kernels(test_case, host_code_limit);
        }
        const std::optional<EarlyExit>& stop = call.early_exit;
        if (const Finding* refusal = finding_of(call, refused_launch_code)) {
            judge_refusal(context, module, test_case, call, *refusal, outcome);
        } else if (stop && stop->last_report && stop->last_report->code == "stack_overflow") {
            outcome.fault = explain_early_exit(context.platform, assignment.limits, build, *stop,
                                               host_code_limit);
            note_failing_case(*outcome.fault, module.source_name, test_case);
        } else if (stop && finding_of(call, largest_launch_code) == nullptr) {
            outcome.remarks.add(
                NoteKind::unchecked, "large_launches",
                fmt::format("Whether the launches of case {} stay within CUDA's limits. The "
                            "emulator runs a large case without its kernels, and the host code did "
                            "not get that far: it has to stop at a copy from the device.",
                            test_case.name));
        }
        if (is_first_timed) {
            outcome.timed_record = call.record;
            outcome.timed_launches = seen_launches(call, build);
        }
        if (outcome.fault || (stop && stop->exit_status.limit)) {
            break;
        }
    }
}

} // namespace espgrade
