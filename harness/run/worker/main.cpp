// Loads one compiled submission or reference, and calls it as the harness asks.
//
// usage: worker describe DRIVER
//        worker host|guarded|exact DRIVER MODULE [confined] [sanitized] [spinning]
//               [kept KERNELS BYTES]
//
// With `host` the module works in the shared region itself. The other two put the buffers on the
// device, in one allocation with guard bands, or in one allocation each. With `kept`, they are
// in the keeper's arena of so many bytes instead, and the calls come in bursts.
#include "harness/run/worker/burst_signals.hpp"
#include "harness/run/worker/protocol.hpp"
#include "harness/run/worker/shared_memory.hpp"
#include "harness/run/worker/worker.hpp"
#include "harness/sandbox/launcher/confinement.hpp"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <string_view>

namespace espgrade {
namespace {

/// A sanitizer that fails to attach lets the program run unchecked, and says that all is well.
void require_sanitizer() {
    const auto is_sanitizer = [](dl_phdr_info* library, std::size_t, void*) {
        return std::string_view(library->dlpi_name).ends_with("libsanitizer-collection.so") ? 1 : 0;
    };
    if (dl_iterate_phdr(is_sanitizer, nullptr) == 0) {
        throw std::runtime_error("it did not attach");
    }
    // The sanitizer's report is then the only output, so a submission cannot print a false one.
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
}

/// Spins if asked to: waking from sleep takes long enough to show in a GPU's timing.
bool wait_for_go(Wait wait) {
    char go = 0;
    ssize_t count = 0;
    do {
        count = recv(channel_descriptor, &go, sizeof go, wait == Wait::spinning ? MSG_DONTWAIT : 0);
    } while (count < 0 && (errno == EAGAIN || errno == EINTR));
    return count == sizeof go;
}

CallArguments arguments_for(const Request& request) {
    CallArguments arguments{.numbers = request.numbers};
    for (std::size_t b = 0; b < request.layout.count; ++b) {
        arguments.bytes[b] = request.layout.buffers[b].bytes;
        arguments.is_replaceable[b] = request.layout.buffers[b].is_replaceable;
    }
    return arguments;
}

void make_call(EntryPoint* entry, Buffers& buffers, const Request& request, Wait wait) {
    const Layout& layout = request.layout;
    buffers.begin_call(request.options.emulation);
    buffers.prepare(layout);
    CallArguments arguments = arguments_for(request);
    arguments.buffers = buffers.addresses();
    send_report({Step::prepared});
    Report computed{Step::computed};
    if (request.options.emulation == Emulation::without_kernels) {
        entry(&arguments, &request.options, &computed.record);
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
    entry(&arguments, &request.options, &computed.record);
    if (request.wants_events) {
        buffers.record_end();
    }
    buffers.wait();
    if (request.options.emulation == Emulation::traced) {
        buffers.end_call();
    }
    computed.event_seconds = request.wants_events ? buffers.recorded_seconds() : 0;
    send_report(computed);
    buffers.download_outputs(layout);
    send_report({Step::delivered});
    buffers.download_surroundings(layout);
    std::fflush(stdout);
    send_report({Step::inspected});
}

void make_burst(EntryPoint* entry, Buffers& buffers, const Request& request, Wait wait,
                BurstSignals& signals) {
    const Layout& layout = request.layout;
    CallArguments arguments = arguments_for(request);
    Report computed{Step::computed};
    send_report({Step::prepared});
    signals.go.await(wait);
    if (request.wants_events) {
        buffers.record_start();
    }
    CallRecord record;
    for (int call = 0; call < request.calls; ++call) {
        // Calls that keep to the default stream need no wait, which would add the host's delays.
        if (record.may_overlap_next) {
            buffers.wait();
        }
        arguments.buffers =
            addresses_in(buffers.arena() + signals.slots[call] * layout.slot_bytes(), layout);
        entry(&arguments, &request.options, &record);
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
    computed.event_seconds = request.wants_events ? buffers.recorded_seconds() : 0;
    std::fflush(stdout);
    send_report(computed);
}

void serve(std::span<char*> arguments) {
    const auto has = [&](std::string_view word) {
        return std::ranges::find(arguments, word) != arguments.end();
    };
    const char* module_path = arguments[3];
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    // Before the driver starts threads, which would not inherit it.
    if (has("confined") && landlock_version() > 0) {
        restrict_paths({{"/"}, {".", "/dev", "/proc/self/task"}});
    }

    const bool is_kept = has("kept");
    BurstSignals* signals = nullptr;
    if (is_kept) {
        signals = reinterpret_cast<BurstSignals*>(map_shared_file(signals_descriptor).data());
        close(signals_descriptor);
    }
    std::unique_ptr<Buffers> buffers;
    std::size_t most_managed_bytes = 0;
    if (has("host")) {
        buffers = std::make_unique<Buffers>(map_shared_file(region_descriptor));
    } else {
        auto device =
            is_kept ? std::make_unique<DeviceBuffers>(std::stoull(arguments.back()), arguments[2],
                                                      arguments[arguments.size() - 2], *signals)
                    : std::make_unique<DeviceBuffers>(
                          map_shared_file(region_descriptor), arguments[2],
                          has("exact") ? DeviceLayout::exact : DeviceLayout::guarded);
        most_managed_bytes = device->free_bytes() / 2;
        buffers = std::move(device);
    }
    close(region_descriptor);
    if (has("sanitized")) {
        require_sanitizer();
    }
    report_crashes(*buffers, module_path);
    if (has("confined")) {
        restrict_system_calls(Role::submission);
        if (is_kept && has("host")) {
            forbid_ending_a_pause();
        }
    }
    send_report({Step::ready});

    void* module = dlopen(module_path, RTLD_NOW);
    auto* entry = reinterpret_cast<EntryPoint*>(module != nullptr ? dlsym(module, entry_point_name)
                                                                  : nullptr);
    if (entry == nullptr) {
        throw std::runtime_error(dlerror());
    }
    send_report({Step::loaded});
    const Wait wait = has("spinning") ? Wait::spinning : Wait::sleeping;
    for (Request request; TEMP_FAILURE_RETRY(recv(channel_descriptor, &request, sizeof request,
                                                  0)) == sizeof request;) {
        request.options.managed_bytes = std::min(request.options.managed_bytes, most_managed_bytes);
        if (signals != nullptr) {
            make_burst(entry, *buffers, request, wait, *signals);
        } else {
            make_call(entry, *buffers, request, wait);
        }
    }
    // Past the submission's destructors and exit handlers, which have nothing left to give.
    _exit(0);
}

} // namespace
} // namespace espgrade

int main(int count, char** arguments) {
    using namespace espgrade;
    try {
        if (count == 3) {
            describe_gpu(arguments[2]);
            return 0;
        }
        if (count > 3) {
            serve({arguments, static_cast<std::size_t>(count)});
        }
    } catch (const DriverError& error) {
        send_finding(true, error.name().c_str(), error.what(), {});
        if (count == 3) {
            std::puts(error.what());
        }
    } catch (const std::exception& error) {
        send_finding(true, "exception", error.what(), {});
    }
    std::fflush(stdout);
    _exit(1);
}
