// Loads one compiled submission or reference, and calls it as the harness asks.
//
// usage: worker describe DRIVER
//        worker host|guarded|exact DRIVER MODULE [confined] [sanitized]
//
// With `host` the module works in the shared region itself. The other two put the buffers on the
// device, in one allocation with guard bands, or in one allocation each.
#include "harness/run/worker/protocol.hpp"
#include "harness/run/worker/worker.hpp"
#include "harness/sandbox/launcher/confinement.hpp"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <string_view>
#include <system_error>

namespace espgrade {
namespace {

std::span<std::byte> map_region() {
    struct stat status{};
    fstat(region_descriptor, &status);
    const auto size = static_cast<std::size_t>(status.st_size);
    void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, region_descriptor, 0);
    if (start == MAP_FAILED) {
        throw std::system_error(errno, std::generic_category(), "mmap");
    }
    close(region_descriptor);
    return {static_cast<std::byte*>(start), size};
}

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
bool wait_for_go(bool spin) {
    char go = 0;
    ssize_t count = 0;
    do {
        count = recv(channel_descriptor, &go, sizeof go, spin ? MSG_DONTWAIT : 0);
    } while (count < 0 && (errno == EAGAIN || errno == EINTR));
    return count == sizeof go;
}

void serve_calls(EntryPoint* entry, Buffers& buffers, bool spin, std::size_t most_managed_bytes) {
    for (Request request; TEMP_FAILURE_RETRY(recv(channel_descriptor, &request, sizeof request,
                                                  0)) == sizeof request;) {
        const Layout layout(request);
        request.options.managed_bytes = std::min(request.options.managed_bytes, most_managed_bytes);
        buffers.prepare(layout);
        send_report({Step::prepared});
        if (!wait_for_go(spin)) {
            return;
        }
        buffers.upload_atoms(layout);
        Report computed{Step::computed};
        entry(buffers.atoms(), request.atom_count, request.spacing, request.grid_size,
              buffers.map(), &request.options, &computed.record);
        buffers.wait();
        send_report(computed);
        buffers.download_map(layout);
        send_report({Step::delivered});
        buffers.download_surroundings(layout);
        std::fflush(stdout);
        send_report({Step::inspected});
    }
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

    std::unique_ptr<Buffers> buffers;
    std::size_t most_managed_bytes = 0;
    if (has("host")) {
        buffers = std::make_unique<Buffers>(map_region());
    } else {
        auto device = std::make_unique<DeviceBuffers>(
            map_region(), arguments[2], has("exact") ? DeviceLayout::exact : DeviceLayout::guarded);
        most_managed_bytes = device->free_bytes() / 2;
        buffers = std::move(device);
    }
    if (has("sanitized")) {
        require_sanitizer();
    }
    report_crashes(*buffers, module_path);
    if (has("confined")) {
        restrict_system_calls(Role::submission);
    }
    send_report({Step::ready});

    void* module = dlopen(module_path, RTLD_NOW);
    void* entry = module != nullptr ? dlsym(module, entry_point_name) : nullptr;
    if (entry == nullptr) {
        throw std::runtime_error(dlerror());
    }
    send_report({Step::loaded});
    serve_calls(reinterpret_cast<EntryPoint*>(entry), *buffers, has("guarded"), most_managed_bytes);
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
