#include "harness/judge/failed_call.hpp"

#include "harness/compile/forbidden_code.hpp"
#include "harness/compile/python_protocol.hpp"
#include "harness/judge/opencl_faults.hpp"
#include "harness/run/worker_process.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

#include <csignal>
#include <cstring>

namespace espgrade {
namespace {

constexpr const char* stack_advice =
    "Local arrays and recursion have only the stack, which holds a few MiB on the host and at most "
    "512 KiB in a kernel. Allocate a large array instead.";

Fault explain_cuda_error(const Task& task, const Finding& words) {
    Fault fault{contains(words.code, "_ADDRESS") ? Verdict::memory_error : Verdict::runtime_error,
                fmt::format("A kernel failed with {}: {}.", words.code, words.text)};
    if (words.code == "CUDA_ERROR_ILLEGAL_ADDRESS") {
        const std::string on_host = task.buffer_names(BufferMemory::host);
        fault.feedback.add(NoteKind::cause, "illegal_address",
                           fmt::format("An index is far out of range, or the kernel was given a "
                                       "pointer to the host's memory{}.",
                                       on_host.empty() ? "" : ", such as " + on_host));
    }
    return fault;
}

Fault explain_crash(const Platform& platform, const Module& module, const Finding& words) {
    const std::string line = innermost_line(platform, module, words);
    Fault fault{Verdict::runtime_error, fmt::format("The program crashed{}: {}.",
                                                    line.empty() ? "" : " at " + line, words.text)};
    if (words.code == "stack_overflow") {
        fault.feedback.add(NoteKind::cause, words.code, stack_advice);
    }
    if (words.code == "device_pointer_on_host") {
        const std::string on_device = platform.task->buffer_names(BufferMemory::device);
        fault.feedback.add(NoteKind::cause, words.code,
                           fmt::format("Host code used a device pointer. {} in the GPU's memory, "
                                       "for use in a kernel or with cudaMemcpy.",
                                       on_device.empty() ? "What cudaMalloc gives lies"
                                                         : "The caller has " + on_device));
    }
    return fault;
}

std::optional<Fault> explain_python_exit(const Platform& platform, const Limits& limits,
                                         const Module& module, const Finding& words) {
    const std::string line = innermost_line(platform, module, words);
    const std::string place = line.empty() ? module.source_name : line;
    if (words.code == compile_limit_code) {
        return Fault{
            Verdict::compile_error,
            fmt::format(
                "Compiling and tuning the kernels took longer than the time limit of {:g} s.",
                limits.compile.count())};
    }
    if (words.code == python_forbidden_code) {
        return forbidden_fault(module.source_name, words.text,
                               fmt::format("{} imports it. Write this step yourself.", place));
    }
    if (words.code != python_exception_code && words.code != python_compile_error_code) {
        return std::nullopt;
    }
    Fault fault{words.code == python_exception_code ? Verdict::runtime_error
                                                    : Verdict::compile_error,
                fmt::format("{}: {}", place, words.text)};
    if (words.text.starts_with("ModuleNotFoundError")) {
        fault.feedback.add(NoteKind::cause, "missing_module",
                           "A hand-in in Python is one file, and can import only what is installed "
                           "on the machine that judges it.");
    }
    if (contains(words.text, "'Buffer'")) {
        fault.feedback.add(
            NoteKind::cause, "buffer_on_host",
            "A buffer lies in the GPU's memory, and is neither a list nor a tensor. Pass it to a "
            "kernel as it is, or wrap it: numba.cuda.as_cuda_array(buffer), cupy.asarray(buffer) "
            "or torch.as_tensor(buffer, device=\"cuda\").");
    }
    return fault;
}

Fault explain_last_report(const Platform& platform, const Module& module, const Finding& words) {
    if (std::optional<Fault> fault =
            explain_opencl_exit(words, platform.opencl && !platform.backend->is_gpu)) {
        return std::move(*fault);
    }
    if (words.code.starts_with("CUDA_ERROR_")) {
        return explain_cuda_error(*platform.task, words);
    }
    for (const auto& [code, verdict] : {std::pair("invalid_access", Verdict::memory_error),
                                        {"kernel_failure", Verdict::runtime_error},
                                        {"wrong_side", Verdict::compile_error},
                                        {"unsupported", Verdict::needs_gpu}}) {
        if (platform.backend->access_checks == AccessChecks::the_target_itself &&
            words.code == code) {
            return {verdict, located_text(platform, module, words)};
        }
    }
    if (words.code == "exception") {
        return {Verdict::runtime_error, fmt::format("The program failed with: {}", words.text)};
    }
    if (words.code == "crash" || words.code == "stack_overflow" ||
        words.code == "device_pointer_on_host") {
        return explain_crash(platform, module, words);
    }
    return {Verdict::runtime_error,
            "The program interfered with the connection that espgrade uses to control it. Does it "
            "close or write to a file descriptor that it did not open?"};
}

std::string dimensions(const std::array<std::uint32_t, 3>& extent) {
    return fmt::format("{}×{}×{}", extent[0], extent[1], extent[2]);
}

} // namespace

std::string innermost_line(const Platform& platform, const Module& module, const Finding& finding) {
    const std::string line = source_line(platform, module, finding.code_offsets[0]);
    return line.empty() ? source_line(platform, module, finding.code_offsets[1]) : line;
}

std::string located_text(const Platform& platform, const Module& module, const Finding& finding) {
    std::string text = finding.text;
    for (std::size_t i = 0; i < finding.code_offsets.size(); ++i) {
        const std::string line = source_line(platform, module, finding.code_offsets[i]);
        text = replace_all(std::move(text), fmt::format("{{{}}}", i),
                           line.empty() ? module.source_name : line);
    }
    return text;
}

Fault explain_early_exit(const Platform& platform, const Limits& limits, const Module& module,
                         const EarlyExit& stop, Seconds limit) {
    const ExitStatus& exit_status = stop.exit_status;
    if (stop.was_ended_by_watchdog()) {
        return {Verdict::time_limit, std::string(watchdog_words)};
    }
    if (exit_status.limit == Limit::time) {
        return {Verdict::time_limit, fmt::format("{} {:g} s.", time_limit_words, limit.count())};
    }
    if (exit_status.limit) {
        return {Verdict::runtime_error,
                fmt::format("The program was stopped at {}.",
                            describe_limit(*exit_status.limit, limits.resources))};
    }
    if (stop.last_report) {
        std::optional<Fault> in_python =
            module.python ? explain_python_exit(platform, limits, module, *stop.last_report)
                          : std::nullopt;
        return in_python ? std::move(*in_python)
                         : explain_last_report(platform, module, *stop.last_report);
    }
    if (exit_status.signal == SIGSYS) {
        return {Verdict::runtime_error,
                fmt::format("The program killed itself instead of returning from {}.",
                            platform.task->function.name)};
    }
    if (exit_status.signal != 0) {
        const char* name = sigdescr_np(exit_status.signal);
        Fault fault{Verdict::runtime_error,
                    fmt::format("The program was ended by signal {}: {}.", exit_status.signal,
                                name != nullptr ? name : "unnamed")};
        // The worker reports any other such crash itself, but it needs a stack for that.
        if (exit_status.signal == SIGSEGV) {
            fault.feedback.add(NoteKind::cause, "stack_overflow",
                               fmt::format("Likely a thread's stack is full. {}", stack_advice));
        }
        return fault;
    }
    return {Verdict::runtime_error,
            fmt::format("The program called exit({}) instead of returning from {}.",
                        exit_status.exit_code, platform.task->function.name)};
}

std::string describe_failed_function(const Platform& platform, const Module& module,
                                     const CallRecord& record) {
    const std::string name = text_of(record.failed_function);
    const std::string line = source_line(platform, module, record.failed_at);
    return fmt::format("{}{} failed with {}, and nothing checked it.",
                       name.empty() ? "A CUDA call" : name, line.empty() ? "" : " at " + line,
                       text_of(record.unchecked_error));
}

std::string explain_failed_launch(const CallRecord& record, const Module& module) {
    const LaunchShape& shape = record.failed_launch;
    constexpr std::size_t default_shared_bytes = std::size_t{48} * 1024;
    int static_bytes = 0;
    for (const CompiledKernel& kernel : module.kernels) {
        static_bytes = std::max(static_bytes, kernel.needs.shared_bytes);
    }
    std::string reason;
    if (shape.block_count() * shape.block_size() == 0) {
        reason = " No dimension may be zero; is a count rounded down?";
    } else if (shape.block_size() > 1024 || shape.threads[2] > 64) {
        reason = " A block holds at most 1024 threads, and at most 64 along z.";
    } else if (shape.blocks[1] > 65535 || shape.blocks[2] > 65535) {
        reason = " There can be at most 65535 blocks along y and along z.";
    } else if (text_of(record.launch_error) == "cudaErrorLaunchOutOfResources") {
        reason = " A block has 65536 registers.";
        for (const CompiledKernel& kernel : module.kernels) {
            if (const int most = threads_with_registers(kernel.needs); most < shape.block_size()) {
                reason += fmt::format(" {} takes {} a thread, which allows {} threads.",
                                      plain_name(kernel.name), kernel.needs.registers, most);
            }
        }
    } else if (text_of(record.launch_error) == "cudaErrorCooperativeLaunchTooLarge") {
        reason = " All blocks of a cooperative launch have to fit the card at once.";
    } else if (shape.shared_bytes > 0 && shape.shared_bytes + static_bytes > default_shared_bytes) {
        reason = fmt::format(" It also asked for {} bytes of shared memory. With the kernel's own "
                             "arrays, {} is the limit unless cudaFuncSetAttribute raises it.",
                             shape.shared_bytes, default_shared_bytes);
    }
    return fmt::format(
        "The launch asked for {} blocks of {} threads.{}{}", dimensions(shape.blocks),
        dimensions(shape.threads), reason,
        record.unchecked_error[0] == '\0'
            ? ""
            : " A failed launch reports no error unless you call cudaGetLastError() after it.");
}

} // namespace espgrade
