// Installs the hooks, and keeps all libraries in the worker's context.
#include "harness/run/python/driver_hooks.hpp"

#include <filesystem>

// NOLINTBEGIN(readability-identifier-naming): CUDA's names.
namespace espgrade::python {
namespace {

void* own_library = nullptr;

/// The hook for a function that is asked for by its name without a version. Null if there is none.
void* hook_for(const std::string& name, int version, std::uint64_t flags) {
    constexpr std::uint64_t per_thread_stream = 2;
    const bool is_first_version = name == "cuGetProcAddress" && version < 12000;
    for (const std::string& variant : {flags == per_thread_stream ? name + "_ptsz" : "",
                                       is_first_version ? "" : name + "_v2", name}) {
        if (void* hook =
                variant.starts_with("cu") ? dlsym(own_library, variant.c_str()) : nullptr) {
            return hook;
        }
    }
    return nullptr;
}

int with_hook(int error, const char* name, void** function, int version, std::uint64_t flags) {
    if (error == 0 && *function != nullptr) {
        void* hook = hook_for(name, version, flags);
        *function = hook != nullptr ? hook : *function;
    }
    return error;
}

} // namespace

void hook_driver(const char* path) {
    const std::filesystem::path folder = std::filesystem::path(path).parent_path().parent_path();
    // If this fails, the worker meets the same failure when it opens the driver, and reports it.
    dlopen((folder / hooked_driver_file).c_str(), RTLD_NOW);
    own_library = dlopen((folder / python_worker_file).c_str(), RTLD_NOW);
    real_driver = dlopen(path, RTLD_NOW);
}

void note_step(const char* name, std::int64_t start) {
    if (given.note_step != nullptr) {
        given.note_step({name, start, static_cast<std::uint64_t>(callbacks.students_line())});
    }
}

// CUDA's runtime and NVIDIA's bindings for Python get the driver's functions from these two.
ESPGRADE_EXPORT int cuGetProcAddress(const char* name, void** function, int version,
                                     std::uint64_t flags) {
    return with_hook(call_real(__func__, name, function, version, flags), name, function, version,
                     flags);
}

ESPGRADE_EXPORT int cuGetProcAddress_v2(const char* name, void** function, int version,
                                        std::uint64_t flags, void* status) {
    return with_hook(call_real(__func__, name, function, version, flags, status), name, function,
                     version, flags);
}

// `import pycuda.autoinit` makes a context of its own, in which the worker's buffers would not
// exist, and for whose work the worker would not wait. So it gets the primary one. Every version of
// this function has the context as its first parameter.
ESPGRADE_EXPORT int cuCtxCreate_v2(void** context) {
    const int error = call_real("cuDevicePrimaryCtxRetain", context, 0);
    return error != 0 ? error : call_real("cuCtxPushCurrent_v2", *context);
}
ESPGRADE_EXPORT int cuCtxCreate_v3(void** context) { return cuCtxCreate_v2(context); }
ESPGRADE_EXPORT int cuCtxCreate_v4(void** context) { return cuCtxCreate_v2(context); }
ESPGRADE_EXPORT int cuCtxDestroy_v2() { return 0; }
ESPGRADE_EXPORT int cuCtxDetach() { return 0; }

// A reset would free the harness's buffers too. So it is only counted, and the harness explains it.
ESPGRADE_EXPORT int cuDevicePrimaryCtxReset_v2() {
    ++record.device_resets;
    return 0;
}

/// 90 for sm_90.
ESPGRADE_EXPORT int espgrade_architecture() {
    constexpr int major_attribute = 75;
    int major = 0;
    int minor = 0;
    call_real("cuDeviceGetAttribute", &major, major_attribute, 0);
    call_real("cuDeviceGetAttribute", &minor, major_attribute + 1, 0);
    return 10 * major + minor;
}

} // namespace espgrade::python
// NOLINTEND(readability-identifier-naming)
