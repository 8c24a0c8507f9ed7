// How a CheckedProcess judges the errors that CUDA or OpenCL has given the submission.
#include "harness/compile/opencl_protocol.hpp"
#include "harness/judge/check.hpp"
#include "harness/judge/failed_call.hpp"
#include "harness/judge/opencl_faults.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// "a and b on the host, and c on the device already"
std::string buffer_places(const Task& task) {
    Words places;
    for (const auto& [memory, words] : {std::pair(BufferMemory::host, " on the host"),
                                        {BufferMemory::device, " on the device already"}}) {
        if (const std::string names = task.buffer_names(memory); !names.empty()) {
            places.push_back(names + words);
        }
    }
    return join(places, ", and ");
}

} // namespace

void CheckedProcess::judge_cuda_errors(const CallRecord& record, const Case& test_case,
                                       bool is_wrong) {
    const std::string launch_error = text_of(record.launch_error);
    const std::string unchecked = text_of(record.unchecked_error);
    const LaunchShape& launch = record.failed_launch;
    const Module& build = module_.build_for(test_case);
    // A launch of no blocks, as for an empty remainder, fails too, but loses nothing.
    const bool lost_work = launch.block_count() * launch.block_size() > 0;
    if (!launch_error.empty() && lost_work && (is_wrong || !unchecked.empty())) {
        Fault fault{Verdict::runtime_error, fmt::format("A launch failed with {}.", launch_error)};
        fault.feedback.add(NoteKind::cause, "failed_launch", explain_failed_launch(record, build));
        fail(std::move(fault), test_case);
    } else if (!launch_error.empty()) {
        outcome_.remarks.add(NoteKind::advice, "failed_launch",
                             fmt::format("In case {}, a launch failed with {}. {}", test_case.name,
                                         launch_error, explain_failed_launch(record, build)));
    } else if (!unchecked.empty() && is_wrong) {
        Fault fault{Verdict::runtime_error,
                    describe_failed_function(context_.platform, build, record)};
        if (record.failed_copies > 0) {
            fault.feedback.add(
                NoteKind::cause, "failed_copy",
                "A cudaMemcpy failed. Look at its size and direction: the caller has " +
                    buffer_places(*context_.assignment.task) + '.');
        }
        fail(std::move(fault), test_case);
    } else if (!unchecked.empty() && !outcome_.remarks.has("unchecked_error")) {
        outcome_.remarks.add(
            NoteKind::advice, "unchecked_error",
            fmt::format("In case {}: {}", test_case.name,
                        describe_failed_function(context_.platform, build, record)));
    }
}

void CheckedProcess::judge_opencl_errors(const Call& call, const Case& test_case, bool went_wrong) {
    if (const auto found = std::ranges::find(call.findings, beyond_gpus_code, &Finding::code);
        found != call.findings.end() && !outcome_.remarks.has(beyond_gpus_code)) {
        outcome_.remarks.add(
            NoteKind::advice, beyond_gpus_code,
            fmt::format("In case {}, {}. The code may fail on the grading machine.", test_case.name,
                        found->text));
    }
    if (std::optional<Fault> fault = opencl_fault_in(call.findings, went_wrong)) {
        fail(std::move(*fault), test_case);
    }
}

} // namespace espgrade
