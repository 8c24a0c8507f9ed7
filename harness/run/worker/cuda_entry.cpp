// Linked into every submission on the CUDA track, real or emulated. The linker's --wrap sends the
// submission's runtime calls through here, which shows its launches with no profiler and no look at
// its source. It declares CUDA's types itself, so that one object file serves every toolkit.
#include "harness/run/worker/protocol.hpp"

#include <unistd.h>

#include <algorithm>
#include <string_view>
#include <utility>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): CUDA's and ld's names.
extern "C" int cudaGetLastError();
extern "C" int cudaDeviceSynchronize();
extern "C" const char* cudaGetErrorName(int error);
/// Only the emulator defines this function.
extern "C" [[gnu::weak, gnu::visibility("default")]] void espgradeMarkFreed(void* address,
                                                                            bool is_freed);
/// The linker puts this symbol at the module's start.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[]; // NOLINT(*-avoid-c-arrays)

namespace {

using espgrade::LaunchShape;

struct Dim3 {
    unsigned x, y, z;
};

/// The first members of cudaLaunchConfig_t.
struct LaunchConfig {
    Dim3 blocks;
    Dim3 threads;
    size_t shared_bytes;
    void* stream;
};

constexpr int out_of_memory = 2;

espgrade::CallArguments given;
std::array<bool, espgrade::most_call_buffers> is_given_buffer_freed{};
espgrade::CallOptions options;
espgrade::CallRecord record;
void* last_stream = nullptr;
/// Whether the submission has used anything that the default stream does not order. It stays set
/// after the call, as streams and memory stay too.
bool may_overlap_next_call = false;

struct ManagedBlock {
    void* address;
    size_t bytes;
};
std::array<ManagedBlock, 4096> managed_blocks{};
size_t managed_bytes = 0;

/// A kernel is known by its host function, and since CUDA 13 by a handle as well.
struct KernelName {
    const void* kernel;
    const char* name;
};
std::array<KernelName, 1024> kernel_names{};

const char* kernel_name(const void* kernel) {
    const auto* known = std::ranges::find(kernel_names, kernel, &KernelName::kernel);
    return kernel != nullptr && known != kernel_names.end() ? known->name : "";
}

void name_kernel(const void* kernel, const char* name) {
    auto* slot = std::ranges::find(kernel_names, nullptr, &KernelName::kernel);
    if (slot != kernel_names.end()) {
        *slot = {kernel, name};
    }
}

/// Ends the worker if a display's watchdog has ended a kernel, as the context is lost then. If the
/// student's own error check ended the program instead, the slow kernel would look like a crash.
void stop_after_watchdog(int error) {
    constexpr int launch_timeout = 702;
    if (error == launch_timeout) {
        espgrade::send_finding(true, espgrade::watchdog_code, "", {});
        _exit(1);
    }
}

int report_if_out_of_memory(int error) {
    stop_after_watchdog(error);
    static bool has_reported = false;
    // Report only once, so that a loop that allocates until it fails cannot flood the channel.
    if (error == out_of_memory && !std::exchange(has_reported, true)) {
        espgrade::send_finding(false, espgrade::refused_memory_code, "", {});
    }
    return error;
}

/// The runtime call that failed last, which is the one that cudaGetLastError reports.
struct Failure {
    int error = 0;
    const char* function = "";
    const void* return_address = nullptr;
} last_failure;

int record_failure(int error, const char* function, const void* return_address) {
    stop_after_watchdog(error);
    if (error != 0) {
        last_failure = {error, function, return_address};
    }
    return error;
}

template <class Launch>
int record_launch(const void* kernel, const LaunchConfig& config, Launch launch) {
    const LaunchShape shape{{config.blocks.x, config.blocks.y, config.blocks.z},
                            {config.threads.x, config.threads.y, config.threads.z},
                            config.shared_bytes};
    record.streams += record.streams == 0 || config.stream != last_stream ? 1 : 0;
    last_stream = config.stream;
    may_overlap_next_call |= config.stream != nullptr;
    // Single blocks on different streams run side by side as well.
    const bool is_parallel =
        shape.block_size() > 1 && (shape.block_count() > 1 || record.streams > 1);
    if (is_parallel && options.skip_parallel_launches) {
        return 0;
    }
    const int error = report_if_out_of_memory(launch());
    if (error == 0) {
        if (record.count_launch(shape, is_parallel)) {
            espgrade::set_text(record.largest_kernel, kernel_name(kernel));
        }
    } else if (record.launch_error[0] == '\0' || record.failed_launch.block_count() == 0) {
        const bool is_first = record.launch_error[0] == '\0';
        record.failed_launch = shape;
        espgrade::set_text(record.launch_error, cudaGetErrorName(error));
        // A timed call must not pay for a message.
        if (is_first && options.new_memory != espgrade::NewMemory::as_it_comes) {
            espgrade::Report report{espgrade::Step::finding, record};
            espgrade::set_text(report.code, espgrade::launch_failure_code);
            espgrade::send_report(report);
        }
    }
    return error;
}

/// With --default-stream per-thread, each host thread has a default stream of its own.
constexpr bool uses_thread_stream(std::string_view function) { return function.ends_with("_ptsz"); }

int count_copy(int direction, int result) {
    constexpr int host_to_device = 1;
    constexpr int device_to_host = 2;
    record.host_copies += direction == host_to_device || direction == device_to_host ? 1 : 0;
    record.failed_copies += result != 0 ? 1 : 0;
    return result;
}

} // namespace

// The real function is weak, since no one toolkit has all of these names.
#define ESPGRADE_WRAP(name, ...)                                                                   \
    extern "C" [[gnu::weak]] int __real_##name(__VA_ARGS__);                                       \
    extern "C" int __wrap_##name(__VA_ARGS__)

#define ESPGRADE_CALL(name, ...)                                                                   \
    record_failure(__real_##name(__VA_ARGS__), #name, __builtin_return_address(0))

// These functions are wrapped only so that a failure can be named. Each takes up to eight integers
// or pointers.
#define ESPGRADE_WRAP_NAMED(name)                                                                  \
    ESPGRADE_WRAP(name, void* a, void* b, void* c, void* d, void* e, void* f, void* g, void* h) {  \
        return ESPGRADE_CALL(name, a, b, c, d, e, f, g, h);                                        \
    }

#define ESPGRADE_WRAP_LAUNCH(name)                                                                 \
    ESPGRADE_WRAP(name, void* kernel, Dim3 blocks, Dim3 threads, void** arguments, size_t shared,  \
                  void* stream) {                                                                  \
        may_overlap_next_call |= uses_thread_stream(#name);                                        \
        return record_launch(kernel, {blocks, threads, shared, stream}, [&] {                      \
            return __real_##name(kernel, blocks, threads, arguments, shared, stream);              \
        });                                                                                        \
    }

#define ESPGRADE_WRAP_CONFIGURED_LAUNCH(name)                                                      \
    ESPGRADE_WRAP(name, const LaunchConfig* config, void* kernel, void** arguments) {              \
        may_overlap_next_call |= uses_thread_stream(#name);                                        \
        return record_launch(kernel, *config,                                                      \
                             [&] { return __real_##name(config, kernel, arguments); });            \
    }

// We cannot see a graph's kernels, so its launch counts as parallel.
#define ESPGRADE_WRAP_GRAPH_LAUNCH(name)                                                           \
    ESPGRADE_WRAP(name, void* graph, void* stream) {                                               \
        ++record.parallel_launches;                                                                \
        return options.skip_parallel_launches ? 0 : ESPGRADE_CALL(name, graph, stream);            \
    }

// After one of these functions, the default stream no longer keeps one call's work apart from the
// next call's.
#define ESPGRADE_WRAP_UNORDERED(name)                                                              \
    ESPGRADE_WRAP(name, void* first, void* second, void* third, void* fourth) {                    \
        may_overlap_next_call = true;                                                              \
        return ESPGRADE_CALL(name, first, second, third, fourth);                                  \
    }

// Each of these takes up to four integers or pointers, which are passed in the same registers.
ESPGRADE_WRAP_UNORDERED(cudaStreamCreate)
ESPGRADE_WRAP_UNORDERED(cudaStreamCreateWithPriority)
ESPGRADE_WRAP_UNORDERED(cudaStreamAddCallback)
ESPGRADE_WRAP_UNORDERED(cudaLaunchHostFunc)
ESPGRADE_WRAP_UNORDERED(cudaHostRegister)
ESPGRADE_WRAP_UNORDERED(cudaCreateTextureObject)
ESPGRADE_WRAP_UNORDERED(cudaCreateSurfaceObject)

ESPGRADE_WRAP_NAMED(cudaMemcpyToSymbol)
ESPGRADE_WRAP_NAMED(cudaMemcpyToSymbolAsync)
ESPGRADE_WRAP_NAMED(cudaMemcpyFromSymbol)
ESPGRADE_WRAP_NAMED(cudaMemcpyFromSymbolAsync)
ESPGRADE_WRAP_NAMED(cudaGetSymbolAddress)
ESPGRADE_WRAP_NAMED(cudaGetSymbolSize)
ESPGRADE_WRAP_NAMED(cudaMemcpy2D)
ESPGRADE_WRAP_NAMED(cudaMemcpy2DAsync)
ESPGRADE_WRAP_NAMED(cudaMemset)
ESPGRADE_WRAP_NAMED(cudaFreeHost)
ESPGRADE_WRAP_NAMED(cudaSetDevice)
ESPGRADE_WRAP_NAMED(cudaFuncSetAttribute)
ESPGRADE_WRAP_NAMED(cudaStreamDestroy)
ESPGRADE_WRAP_NAMED(cudaStreamWaitEvent)
ESPGRADE_WRAP_NAMED(cudaStreamBeginCapture)
ESPGRADE_WRAP_NAMED(cudaStreamEndCapture)
ESPGRADE_WRAP_NAMED(cudaEventRecord)
ESPGRADE_WRAP_NAMED(cudaEventDestroy)
ESPGRADE_WRAP_NAMED(cudaEventSynchronize)
ESPGRADE_WRAP_NAMED(cudaEventElapsedTime)

ESPGRADE_WRAP(__cudaRegisterManagedVar, void** binary, void** host, char* device, const char* name,
              int is_extern, size_t bytes, int is_constant, int is_global) {
    may_overlap_next_call = true;
    return __real___cudaRegisterManagedVar(binary, host, device, name, is_extern, bytes,
                                           is_constant, is_global);
}

ESPGRADE_WRAP_LAUNCH(__cudaLaunchKernel)
ESPGRADE_WRAP_LAUNCH(__cudaLaunchKernel_ptsz)
ESPGRADE_WRAP_LAUNCH(cudaLaunchKernel)
ESPGRADE_WRAP_LAUNCH(cudaLaunchKernel_ptsz)
ESPGRADE_WRAP_LAUNCH(cudaLaunchCooperativeKernel)
ESPGRADE_WRAP_LAUNCH(cudaLaunchCooperativeKernel_ptsz)
ESPGRADE_WRAP_CONFIGURED_LAUNCH(cudaLaunchKernelExC)
ESPGRADE_WRAP_CONFIGURED_LAUNCH(cudaLaunchKernelExC_ptsz)
ESPGRADE_WRAP_GRAPH_LAUNCH(cudaGraphLaunch)
ESPGRADE_WRAP_GRAPH_LAUNCH(cudaGraphLaunch_ptsz)

ESPGRADE_WRAP(__cudaRegisterFunction, void** binary, const char* host_function, char* function,
              const char* name, int limit, void* thread, void* block, void* threads, void* blocks,
              int* warp) {
    name_kernel(host_function, name);
    return __real___cudaRegisterFunction(binary, host_function, function, name, limit, thread,
                                         block, threads, blocks, warp);
}

ESPGRADE_WRAP(__cudaGetKernel, void** handle, const void* host_function) {
    const int error = __real___cudaGetKernel(handle, host_function);
    name_kernel(*handle, kernel_name(host_function));
    return error;
}

ESPGRADE_WRAP(cudaStreamCreateWithFlags, void** stream, unsigned flags) {
    may_overlap_next_call = true;
    return ESPGRADE_CALL(cudaStreamCreateWithFlags, stream, flags);
}

ESPGRADE_WRAP(cudaDeviceSynchronize) {
    const int error = __real_cudaDeviceSynchronize();
    stop_after_watchdog(error);
    return error;
}

ESPGRADE_WRAP(cudaStreamSynchronize, void* stream) {
    return ESPGRADE_CALL(cudaStreamSynchronize, stream);
}

ESPGRADE_WRAP(cudaMemsetAsync, void* address, int byte, size_t bytes, void* stream) {
    return ESPGRADE_CALL(cudaMemsetAsync, address, byte, bytes, stream);
}

namespace {

/// The emulator fills its memory itself, and so still knows what the submission has written.
bool fills_new_memory() {
    return options.new_memory != espgrade::NewMemory::as_it_comes && espgradeMarkFreed == nullptr;
}

void fill_in_stream(void* address, size_t bytes, void* stream) {
    if (fills_new_memory() && bytes > 0) {
        __real_cudaMemsetAsync(address, filling_byte(options.new_memory),
                               std::min(bytes, espgrade::most_filled_bytes), stream);
    }
}

/// Fills new memory in a stream of its own, which neither waits for the submission's work nor
/// disturbs a capture.
void fill_now(void* address, size_t bytes) {
    constexpr unsigned non_blocking = 1;
    if (fills_new_memory()) {
        static void* stream = nullptr;
        if (stream == nullptr) {
            __real_cudaStreamCreateWithFlags(&stream, non_blocking);
        }
        fill_in_stream(address, bytes, stream);
        __real_cudaStreamSynchronize(stream);
    }
}

/// The student's function may free a buffer that it replaces, but the harness still needs that
/// memory. So the buffer is only marked as freed, and overwritten to expose code that goes on using
/// it. Returns false for any other address.
bool pretend_to_free(void* address) {
    for (size_t i = 0; i < given.buffers.size(); ++i) {
        if (given.is_replaceable[i] && address == given.buffers[i]) {
            is_given_buffer_freed[i] = true;
            if (espgradeMarkFreed != nullptr) {
                espgradeMarkFreed(address, true);
            } else if (fills_new_memory()) {
                cudaDeviceSynchronize();
                fill_now(address, given.bytes[i]);
            }
            return true;
        }
    }
    return false;
}

} // namespace

ESPGRADE_WRAP(cudaMalloc, void** address, size_t bytes) {
    ++record.allocations;
    const int error = report_if_out_of_memory(ESPGRADE_CALL(cudaMalloc, address, bytes));
    if (error == 0) {
        fill_now(*address, bytes);
    }
    return error;
}

ESPGRADE_WRAP(cudaMallocPitch, void** address, size_t* pitch, size_t width, size_t height) {
    const int error =
        report_if_out_of_memory(ESPGRADE_CALL(cudaMallocPitch, address, pitch, width, height));
    if (error == 0) {
        fill_now(*address, *pitch * height);
    }
    return error;
}

ESPGRADE_WRAP(cudaMallocAsync, void** address, size_t bytes, void* stream) {
    const int error =
        report_if_out_of_memory(ESPGRADE_CALL(cudaMallocAsync, address, bytes, stream));
    if (error == 0) {
        fill_in_stream(*address, bytes, stream);
    }
    return error;
}

ESPGRADE_WRAP(cudaFreeAsync, void* address, void* stream) {
    return pretend_to_free(address) ? 0 : ESPGRADE_CALL(cudaFreeAsync, address, stream);
}

ESPGRADE_WRAP(cudaMallocHost, void** address, size_t bytes) {
    ++record.allocations;
    may_overlap_next_call = true;
    return report_if_out_of_memory(ESPGRADE_CALL(cudaMallocHost, address, bytes));
}

ESPGRADE_WRAP(cudaHostAlloc, void** address, size_t bytes, unsigned flags) {
    ++record.allocations;
    may_overlap_next_call = true;
    return report_if_out_of_memory(ESPGRADE_CALL(cudaHostAlloc, address, bytes, flags));
}

// Managed memory needs a limit. Unlike plain memory it can be oversubscribed, which may hang the
// card for everyone.
ESPGRADE_WRAP(cudaMallocManaged, void** address, size_t bytes, unsigned flags) {
    ++record.allocations;
    may_overlap_next_call = true;
    if (bytes > options.managed_bytes - std::min(managed_bytes, options.managed_bytes)) {
        ++record.managed_refusals;
        return out_of_memory;
    }
    const int error =
        report_if_out_of_memory(ESPGRADE_CALL(cudaMallocManaged, address, bytes, flags));
    if (error == 0) {
        managed_bytes += bytes;
        auto* slot = std::ranges::find(managed_blocks, nullptr, &ManagedBlock::address);
        if (slot != managed_blocks.end()) {
            *slot = {*address, bytes};
        }
    }
    return error;
}

ESPGRADE_WRAP(cudaFree, void* address) {
    if (pretend_to_free(address)) {
        return 0;
    }
    auto* slot = std::ranges::find(managed_blocks, address, &ManagedBlock::address);
    if (slot != managed_blocks.end()) {
        managed_bytes -= slot->bytes;
        *slot = {};
    }
    return ESPGRADE_CALL(cudaFree, address);
}

ESPGRADE_WRAP(cudaMemcpy, void* to, const void* from, size_t bytes, int direction) {
    return count_copy(direction, ESPGRADE_CALL(cudaMemcpy, to, from, bytes, direction));
}

ESPGRADE_WRAP(cudaMemcpyAsync, void* to, const void* from, size_t bytes, int direction,
              void* stream) {
    return count_copy(direction,
                      ESPGRADE_CALL(cudaMemcpyAsync, to, from, bytes, direction, stream));
}

// A reset would free the harness's buffers too. So it is only counted, and the harness explains it.
ESPGRADE_WRAP(cudaDeviceReset) {
    ++record.device_resets;
    return 0;
}

extern "C" [[gnu::visibility("default")]] void
espgrade_call(const espgrade::CallArguments* arguments, const espgrade::CallOptions* call_options,
              espgrade::CallRecord* call_record) {
    options = *call_options;
    record = {};
    last_failure = {};
    given = *arguments;
    is_given_buffer_freed = {};
    auto buffers = given.buffers;
    const unsigned long returned =
        espgrade::espgrade_solve(buffers.data(), given.bytes.data(), given.numbers.data());
    record.returned = returned;
    for (size_t i = 0; i < buffers.size(); ++i) {
        if (is_given_buffer_freed[i] && espgradeMarkFreed != nullptr) {
            espgradeMarkFreed(given.buffers[i], false);
        }
        if (buffers[i] == given.buffers[i]) {
            record.has_lost_buffer |= is_given_buffer_freed[i];
            continue;
        }
        // The function has replaced this buffer. Copy the answer back to where the harness looks
        // for it, and free the replacement.
        constexpr int device_to_device = 3;
        cudaDeviceSynchronize();
        record.has_lost_buffer |=
            __real_cudaMemcpy(given.buffers[i], buffers[i], given.bytes[i], device_to_device) != 0;
        __wrap_cudaFree(buffers[i]);
    }
    // This also catches failed calls that are not wrapped, unless the program has read their error.
    if (const int error = report_if_out_of_memory(cudaGetLastError()); error != 0) {
        espgrade::set_text(record.unchecked_error, cudaGetErrorName(error));
        if (error == last_failure.error) {
            espgrade::set_text(record.failed_function, last_failure.function);
            record.failed_at =
                static_cast<const char*>(last_failure.return_address) - __ehdr_start - 1;
        }
    }
    record.may_overlap_next = may_overlap_next_call;
    *call_record = record;
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
