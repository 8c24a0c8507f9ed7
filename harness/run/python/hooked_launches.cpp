// Counts the launches. For a profile, it also names their kernels and saves their machine code.
#include "harness/run/python/driver_hooks.hpp"
#include "harness/run/worker/call_tracer.hpp"

#include <elf.h>

#include <cstring>
#include <fstream>
#include <map>
#include <mutex>

// NOLINTBEGIN(readability-identifier-naming): CUDA's names.
namespace espgrade::python {
namespace {

/// CUlaunchConfig.
struct LaunchConfig {
    std::array<std::uint32_t, 3> blocks;
    std::array<std::uint32_t, 3> threads;
    unsigned shared_bytes;
    void* stream;
};

/// The cubins that have been loaded, by the handles of their modules and libraries.
std::map<void*, std::string> loaded_code;
std::mutex loaded_code_mutex;

/// Returns `error`. It keeps the image only for a profile, and only if that is one cubin.
int remember_code(int error, void* const* handle, const void* image) {
    if (error != 0 || std::getenv(cupti_variable) == nullptr ||
        std::strncmp(static_cast<const char*>(image), ELFMAG, SELFMAG) != 0) {
        return error;
    }
    Elf64_Ehdr header;
    std::memcpy(&header, image, sizeof header);
    const std::size_t bytes =
        std::max(header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize,
                 header.e_phoff + std::size_t{header.e_phnum} * header.e_phentsize);
    const std::scoped_lock lock(loaded_code_mutex);
    loaded_code[*handle].assign(static_cast<const char*>(image), bytes);
    return error;
}

/// `kernel` is a CUfunction or a CUkernel, and the driver refuses the question for the other kind.
void trace_launch(void* kernel, std::int64_t start) {
    const char* name = "";
    void* owner = nullptr;
    if (call_real("cuKernelGetLibrary", &owner, kernel) == 0) {
        call_real("cuKernelGetName", &name, kernel);
    } else {
        call_real("cuFuncGetModule", &owner, kernel);
        call_real("cuFuncGetName", &name, kernel);
    }
    note_step(name, start);
    const std::scoped_lock lock(loaded_code_mutex);
    if (const auto code = loaded_code.extract(owner)) {
        std::ofstream(std::to_string(record.launches) + launched_code_suffix) << code.mapped();
    }
}

template <class Launch> int watch_launch(void* kernel, const LaunchConfig& config, Launch launch) {
    const LaunchShape shape{config.blocks, config.threads, config.shared_bytes};
    if (!count_launch(shape, config.stream)) {
        return 0;
    }
    const std::int64_t start = nanoseconds_now();
    const int error = launch();
    if (given.note_step != nullptr) {
        trace_launch(kernel, start);
    }
    // The library raises an exception next, and the harness adds what was wrong with the launch.
    if (const char* name = ""; error != 0 && record.launch_error[0] == '\0') {
        call_real("cuGetErrorName", error, &name);
        set_text(record.launch_error, name);
        record.failed_launch = shape;
        Report report{Step::finding, record};
        set_text(report.code,
                 error == driver_out_of_memory ? refused_memory_code : launch_failure_code);
        send_report(report);
    }
    return error;
}

} // namespace

// A cooperative launch lacks the last parameter, and ignores it here too.
#define ESPGRADE_HOOK_LAUNCH(name)                                                                 \
    ESPGRADE_EXPORT int name(void* kernel, unsigned bx, unsigned by, unsigned bz, unsigned tx,     \
                             unsigned ty, unsigned tz, unsigned shared, void* stream,              \
                             void** arguments, void** extra) {                                     \
        return watch_launch(kernel, {{bx, by, bz}, {tx, ty, tz}, shared, stream}, [&] {            \
            return call_real(#name, kernel, bx, by, bz, tx, ty, tz, shared, stream, arguments,     \
                             extra);                                                               \
        });                                                                                        \
    }

#define ESPGRADE_HOOK_CONFIGURED_LAUNCH(name)                                                      \
    ESPGRADE_EXPORT int name(const LaunchConfig* config, void* kernel, void** arguments,           \
                             void** extra) {                                                       \
        return watch_launch(kernel, *config,                                                       \
                            [&] { return call_real(#name, config, kernel, arguments, extra); });   \
    }

// We cannot see a graph's kernels, so its launch counts as a small parallel one.
#define ESPGRADE_HOOK_GRAPH_LAUNCH(name)                                                           \
    ESPGRADE_EXPORT int name(void* graph, void* stream) {                                          \
        return count_launch({{2, 1, 1}, {2, 1, 1}}, stream) ? call_real(#name, graph, stream) : 0; \
    }

ESPGRADE_HOOK_LAUNCH(cuLaunchKernel)
ESPGRADE_HOOK_LAUNCH(cuLaunchKernel_ptsz)
ESPGRADE_HOOK_LAUNCH(cuLaunchCooperativeKernel)
ESPGRADE_HOOK_LAUNCH(cuLaunchCooperativeKernel_ptsz)
ESPGRADE_HOOK_CONFIGURED_LAUNCH(cuLaunchKernelEx)
ESPGRADE_HOOK_CONFIGURED_LAUNCH(cuLaunchKernelEx_ptsz)
ESPGRADE_HOOK_GRAPH_LAUNCH(cuGraphLaunch)
ESPGRADE_HOOK_GRAPH_LAUNCH(cuGraphLaunch_ptsz)

ESPGRADE_EXPORT int cuModuleLoadData(void** module, const void* image) {
    return remember_code(call_real(__func__, module, image), module, image);
}

ESPGRADE_EXPORT int cuModuleLoadDataEx(void** module, const void* image, unsigned count,
                                       void* names, void* values) {
    return remember_code(call_real(__func__, module, image, count, names, values), module, image);
}

ESPGRADE_EXPORT int cuLibraryLoadData(void** library, const void* image, void* jit_names,
                                      void* jit_values, unsigned jit_count, void* names,
                                      void* values, unsigned count) {
    const int error = remember_code(
        call_real(__func__, library, image, jit_names, jit_values, jit_count, names, values, count),
        library, image);
    // A function that is taken from the library belongs to the library's module.
    if (void* module = nullptr;
        error == 0 && std::getenv(cupti_variable) != nullptr &&
        std::strncmp(static_cast<const char*>(image), ELFMAG, SELFMAG) == 0) {
        remember_code(call_real("cuLibraryGetModule", &module, *library), &module, image);
    }
    return error;
}

} // namespace espgrade::python
// NOLINTEND(readability-identifier-naming)
