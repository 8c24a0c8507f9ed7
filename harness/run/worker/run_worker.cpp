// Loads one compiled submission or reference, and calls it as the harness asks.
//
// usage: worker describe DRIVER
//        worker devices|open LOADER
//        worker build LOADER MODULE [confined]
//        worker host|guarded|exact DRIVER MODULE [opencl] [confined] [sanitized] [spinning]
//               [host-buffers] [kept KERNELS]
//
// `describe` and `devices` tell of CUDA's card and of OpenCL's devices. `open` only opens OpenCL's
// device, and `build` only builds a kernel. With `host`, the module works in the shared region
// itself. `guarded` and `exact` put the buffers on the device, in one allocation with guard bands,
// or in one allocation each. With `kept`, the buffers are in the keeper's arena instead, and the
// calls come in bursts. `host-buffers` says that the task has buffers which stay on the host.
#include "harness/run/worker/call_tracer.hpp"
#include "harness/run/worker/messages.hpp"
#include "harness/run/worker/opencl_library.hpp"
#include "harness/run/worker/worker.hpp"
#include "harness/sandbox/launcher/confinement.hpp"

namespace espgrade {
namespace {

/// Call this before the driver starts its threads, which would not get a later restriction.
void confine_paths(const CommandLine& command) {
    if (command.has("confined") && landlock_version() > 0) {
        restrict_paths({{"/"}, {".", "/dev", "/proc/self/task"}});
    }
}

int build_kernel(const CommandLine& command) {
    confine_paths(command);
    const OpenClContext context(command.driver());
    if (command.has("confined")) {
        restrict_system_calls(Role::compiling_submission);
    }
    const std::filesystem::path module = std::filesystem::absolute(command.module());
    std::string errors;
    // The first build adds lines that turn warnings on. If it fails, the second builds the
    // student's text alone, so that the errors quote the right lines.
    for (const Warnings warnings : {Warnings::of_unset_variables, Warnings::none}) {
        try {
            std::puts(context.build_log(context.build_beside(module, warnings)).c_str());
            return 0;
        } catch (const KernelBuildError& error) {
            errors = error.what();
        }
    }
    std::puts(errors.c_str());
    return kernel_build_failure;
}

std::unique_ptr<Buffers> make_buffers(const CommandLine& command, BurstSignals* signals) {
    if (command.has("opencl")) {
        return opencl_buffers(command);
    }
    if (!command.has("host")) {
        return cuda_buffers(command, signals);
    }
    if (signals != nullptr) {
        return std::make_unique<Buffers>(std::span<std::byte>());
    }
    return command.has("sanitized") ? poisoned_buffers()
                                    : std::make_unique<Buffers>(map_shared_file(region_descriptor));
}

/// Ends the worker if the harness does not need it after all.
void await_load(Buffers& buffers) {
    Load load;
    Descriptor arena;
    if (!receive_with_descriptor(channel_descriptor, load, &arena)) {
        _exit(0);
    }
    if (arena) {
        buffers.attach_arena(arena.get(), load.arena_bytes);
    }
    if (load.has_host_arena && receive_with_descriptor(channel_descriptor, load, &arena)) {
        buffers.attach_host_arena(arena.get());
    }
}

void serve(const CommandLine& command, Loader& loader) {
    const char* module_path = command.module();
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    confine_paths(command);

    BurstSignals* signals = nullptr;
    if (command.has("kept")) {
        signals = reinterpret_cast<BurstSignals*>(map_shared_file(region_descriptor).data());
    }
    const std::unique_ptr<Buffers> buffers = make_buffers(command, signals);
    close(region_descriptor);
    watch_card();
    loader.prepare();
    send_report({Step::opened});
    await_load(*buffers);
    const std::size_t most_managed_bytes = buffers->free_bytes() / 2;
    report_crashes(*buffers, module_path);
    if (command.has("confined")) {
        restrict_system_calls(command.has("opencl") || loader.starts_compilers()
                                  ? Role::compiling_submission
                                  : Role::submission);
        if (command.has("kept") && (command.has("host") || command.has("host-buffers"))) {
            forbid_ending_a_pause();
        }
    }
    send_report({Step::ready});

    buffers->load(module_path);
    serve_calls(command, loader.load(module_path, *buffers), *buffers, signals, most_managed_bytes);
    // This skips the submission's destructors and exit handlers, whose work no longer matters.
    _exit(0);
}

} // namespace

void run_worker(const CommandLine& command, Loader& loader) {
    const std::size_t count = command.words.size();
    const auto report = [&](const char* code, const std::exception& error) {
        if (count == 3 || command.has("build")) {
            const bool has_name = std::string_view(code).starts_with("CUDA_ERROR_");
            std::printf(has_name ? "%s (%s)\n" : "%s\n", error.what(), code);
        } else {
            send_finding(true, code, error.what(), {});
        }
    };
    int exit_code = 1;
    try {
        if (count == 3 && command.has("open")) {
            std::ignore = OpenClContext(command.driver()).build("kernel void do_nothing() {}", "");
            exit_code = 0;
        } else if (count == 3) {
            (command.has("devices") ? describe_opencl : describe_gpu)(command.driver());
            exit_code = 0;
        } else if (count > 3 && command.has("build")) {
            exit_code = build_kernel(command);
        } else if (count > 3) {
            serve(command, loader);
        }
    } catch (const DriverError& error) {
        report(error.name().c_str(), error);
    } catch (const OpenClError& error) {
        report(opencl_failure_code, error);
    } catch (const KernelBuildError& error) {
        report(kernel_build_code, error);
    } catch (const std::exception& error) {
        report("exception", error);
    }
    std::fflush(stdout);
    _exit(exit_code);
}

} // namespace espgrade
