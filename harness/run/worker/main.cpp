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
#include "harness/run/worker/messages.hpp"
#include "harness/run/worker/opencl_library.hpp"
#include "harness/run/worker/worker.hpp"
#include "harness/sandbox/launcher/confinement.hpp"
#include <optional>

namespace espgrade {
namespace {

/// Waits for the harness's "go". Waking from sleep takes long enough to show in a GPU's timing, so
/// `wait` may ask for spinning.
bool wait_for_go(Wait wait) {
    char go = 0;
    ssize_t count = 0;
    do {
        count = recv(channel_descriptor, &go, sizeof go, wait == Wait::spinning ? MSG_DONTWAIT : 0);
    } while (count < 0 && (errno == EAGAIN || errno == EINTR));
    return count == sizeof go;
}

CallArguments arguments_for(const Request& request, const Buffers& buffers) {
    CallArguments arguments{.numbers = request.numbers, .opencl = buffers.handles()};
    for (std::size_t b = 0; b < request.layout.count; ++b) {
        arguments.bytes[b] = request.layout.buffers[b].bytes;
        arguments.is_replaceable[b] = request.layout.buffers[b].is_replaceable;
        arguments.is_on_host[b] = request.layout.buffers[b].is_on_host;
    }
    return arguments;
}

/// The functions of a loaded module.
class Solution {
public:
    explicit Solution(const char* path) {
        void* module = dlopen(path, RTLD_NOW);
        entry_ = reinterpret_cast<EntryPoint*>(module != nullptr ? dlsym(module, entry_point_name)
                                                                 : nullptr);
        if (entry_ == nullptr) {
            throw std::runtime_error(dlerror());
        }
        set_up_ = reinterpret_cast<SetUp*>(dlsym(module, set_up_name));
    }

    void call(const CallArguments& arguments, const CallOptions& options,
              CallRecord& record) const {
        entry_(&arguments, &options, &record);
    }

    /// Calls the set-up function, if there is one and the sizes have changed. This has to come
    /// before the report "prepared", as the inputs are written only after that.
    CallRecord set_up(const Request& request, Buffers& buffers) {
        CallRecord record;
        if (set_up_ != nullptr &&
            std::exchange(last_numbers_, request.numbers) != request.numbers) {
            CallOptions options = request.options;
            options.forgives_habits = false;
            call({.numbers = request.numbers, .opencl = buffers.handles(), .set_up = set_up_},
                 options, record);
            buffers.wait();
        }
        return record;
    }

private:
    EntryPoint* entry_ = nullptr;
    SetUp* set_up_ = nullptr;
    std::optional<Numbers> last_numbers_;
};

void make_call(Solution& solution, Buffers& buffers, const Request& request, Wait wait) {
    const Layout& layout = request.layout;
    buffers.begin_call(request.options);
    const CallRecord set_up = solution.set_up(request, buffers);
    buffers.prepare(request);
    CallArguments arguments = arguments_for(request, buffers);
    arguments.buffers = buffers.addresses();
    send_report({Step::prepared});
    Report computed{Step::computed};
    if (request.options.emulation == Emulation::without_kernels) {
        solution.call(arguments, request.options, computed.record);
        buffers.end_call();
        return send_report(computed);
    }
    if (!wait_for_go(wait)) {
        return;
    }
    buffers.upload_inputs(layout);
    if (request.wants_events) {
        buffers.record_start();
    }
    solution.call(arguments, request.options, computed.record);
    if (request.wants_events) {
        buffers.record_end();
    }
    buffers.wait();
    if (request.options.emulation == Emulation::traced) {
        buffers.end_call();
    }
    computed.record.add_trouble_of(set_up);
    computed.event_seconds = request.wants_events ? buffers.recorded_seconds() : 0;
    send_report(computed);
    buffers.download_outputs(layout);
    send_report({Step::delivered});
    buffers.download_surroundings(layout);
    std::fflush(stdout);
    send_report({Step::inspected});
}

void make_burst(Solution& solution, Buffers& buffers, const Request& request, Wait wait,
                BurstSignals& signals) {
    const Layout& layout = request.layout;
    const CallRecord set_up = solution.set_up(request, buffers);
    buffers.prepare_burst(request);
    CallArguments arguments = arguments_for(request, buffers);
    Report computed{Step::computed};
    send_report({Step::prepared});
    signals.go.await(wait);
    if (request.wants_events) {
        buffers.record_start();
    }
    CallRecord record;
    for (int call = 0; call < request.calls; ++call) {
        // Most calls are kept apart on the device, and need no wait, which would add the host's
        // delays.
        if (record.needs_wait) {
            buffers.wait();
        }
        arguments.buffers = buffers.slot(signals.slots[call], layout);
        solution.call(arguments, request.options, record);
        buffers.submit();
        signals.returned[call] = record.returned;
        if (!computed.record.shows_trouble()) {
            computed.record = record;
        }
    }
    if (request.wants_events) {
        buffers.record_end();
    }
    buffers.queue_done();
    buffers.wait();
    signals.done.raise();
    computed.record.add_trouble_of(set_up);
    computed.event_seconds = request.wants_events ? buffers.recorded_seconds() : 0;
    std::fflush(stdout);
    send_report(computed);
}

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
        restrict_system_calls(Role::opencl_submission);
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

void serve(const CommandLine& command) {
    const char* module_path = command.module();
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    confine_paths(command);

    BurstSignals* signals = nullptr;
    if (command.has("kept")) {
        signals = reinterpret_cast<BurstSignals*>(map_shared_file(region_descriptor).data());
    }
    const std::unique_ptr<Buffers> buffers = make_buffers(command, signals);
    close(region_descriptor);
    send_report({Step::opened});
    await_load(*buffers);
    const std::size_t most_managed_bytes = buffers->free_bytes() / 2;
    report_crashes(*buffers, module_path);
    if (command.has("confined")) {
        restrict_system_calls(command.has("opencl") ? Role::opencl_submission : Role::submission);
        if (command.has("kept") && (command.has("host") || command.has("host-buffers"))) {
            forbid_ending_a_pause();
        }
    }
    send_report({Step::ready});

    buffers->load(module_path);
    Solution solution(module_path);
    send_report({Step::loaded});
    const Wait wait = command.has("spinning") ? Wait::spinning : Wait::sleeping;
    for (Request request; TEMP_FAILURE_RETRY(recv(channel_descriptor, &request, sizeof request,
                                                  0)) == sizeof request;) {
        request.options.managed_bytes = std::min(request.options.managed_bytes, most_managed_bytes);
        if (signals != nullptr) {
            make_burst(solution, *buffers, request, wait, *signals);
        } else {
            make_call(solution, *buffers, request, wait);
        }
    }
    // This skips the submission's destructors and exit handlers, whose work no longer matters.
    _exit(0);
}

} // namespace
} // namespace espgrade

int main(int count, char** arguments) {
    using namespace espgrade;
    const CommandLine command{{arguments, static_cast<std::size_t>(count)}};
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
            serve(command);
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
