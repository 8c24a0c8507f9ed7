#include "harness/judge/opencl_faults.hpp"

#include "harness/compile/opencl_protocol.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

Fault failed_call_fault(const std::string& text, std::string_view ending) {
    constexpr std::array<std::pair<const char*, const char*>, 10> advice{{
        {"CL_INVALID_WORK_GROUP_SIZE",
         "Each global size counts work-items, and has to be a multiple of the local size: round it "
         "up, and have the kernel skip what lies outside. A work-group holds at most 1024."},
        {"CL_INVALID_WORK_ITEM_SIZE",
         "A local size is too large for its dimension. GPUs allow as few as 64 in the third."},
        {"CL_INVALID_KERNEL_NAME", "The kernel's file has no kernel of that name."},
        {"CL_INVALID_KERNEL_ARGS", "Not all of the kernel's arguments have been set."},
        {"CL_INVALID_ARG_INDEX", "The kernel has no such argument. They count from 0."},
        {"CL_INVALID_ARG_SIZE", "The size has to be that of the kernel's parameter: sizeof(int) "
                                "for an int, and sizeof(cl_mem) for a buffer."},
        {"CL_INVALID_ARG_VALUE", "Pass the address of the value or of the cl_mem, with &. Only an "
                                 "argument in local memory takes a null pointer."},
        {"CL_INVALID_MEM_OBJECT", "A buffer has been released, or was never made."},
        {"CL_INVALID_BUFFER_SIZE",
         "A buffer may be neither empty nor larger than the device allows."},
        {"CL_OUT_OF_RESOURCES",
         "A work-group needs more registers or local memory than the device has, or an earlier "
         "kernel has crashed."},
    }};
    Fault fault{Verdict::runtime_error, with_opencl_error_names(text).append(ending)};
    for (const auto& [error, words] : advice) {
        if (contains(fault.message, error)) {
            fault.feedback.add(NoteKind::cause, failed_call_code, words);
        }
    }
    return fault;
}

} // namespace

std::optional<Fault> opencl_fault_in(std::span<const Finding> findings, bool went_wrong) {
    const auto with_code = [&](const char* code) {
        return std::ranges::find(findings, code, &Finding::code);
    };
    if (const auto found = with_code(released_object_code); found != findings.end()) {
        const auto failure = with_code(failed_call_code);
        const std::string place =
            failure != findings.end() && failure->text.starts_with(found->text)
                ? failure->text.substr(0, failure->text.find(" failed"))
                : found->text;
        return Fault{Verdict::runtime_error,
                     fmt::format("{} would free what the function was given, and only the caller "
                                 "may. Remove it. OpenCL's C++ classes need `true` as a second "
                                 "argument to wrap such an object.",
                                 place)};
    }
    if (const auto found = with_code(unchecked_call_code); found != findings.end()) {
        return failed_call_fault(found->text, ", and nothing checked it.");
    }
    if (const auto found = with_code(failed_call_code);
        found != findings.end() && went_wrong && with_code(launched_again_code) == findings.end()) {
        return failed_call_fault(found->text, ".");
    }
    return std::nullopt;
}

std::optional<Fault> explain_opencl_exit(const Finding& words, bool is_on_processor) {
    if (words.code == kernel_build_code) {
        return Fault{Verdict::runtime_error,
                     "The kernel did not build a second time: " + words.text};
    }
    if (words.code == beyond_processor_code && is_on_processor) {
        return Fault{Verdict::needs_gpu, words.text};
    }
    if (words.code != opencl_failure_code) {
        return std::nullopt;
    }
    Fault fault{Verdict::runtime_error, fmt::format("A kernel has crashed, so espgrade's own {}.",
                                                    with_opencl_error_names(words.text))};
    fault.feedback.add(
        NoteKind::cause, "illegal_address",
        "Likely an index is far out of range, or a pointer is not aligned to its type.");
    return fault;
}

} // namespace espgrade
