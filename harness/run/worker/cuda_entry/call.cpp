// The module's entry point, and what it learns of the runtime calls that fail.
#include "harness/run/worker/cuda_entry/wrapping.hpp"

#include <unistd.h>

#include <utility>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): CUDA's and ld's names.
/// The linker puts this symbol at the module's start.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[]; // NOLINT(*-avoid-c-arrays)

namespace espgrade::cuda_entry {
namespace {

/// Ends the worker if a display's watchdog has ended a kernel, as the context is lost then. If the
/// student's own error check ended the program instead, the slow kernel would look like a crash.
void stop_after_watchdog(int error) {
    constexpr int launch_timeout = 702;
    if (error == launch_timeout) {
        send_finding(true, watchdog_code, "", {});
        _exit(1);
    }
}

/// The runtime call that failed last, which is the one that cudaGetLastError reports.
struct Failure {
    int error = 0;
    const char* function = "";
    const void* return_address = nullptr;
} last_failure;

} // namespace

std::uint64_t call_before(const void* return_address) {
    return return_address != nullptr ? static_cast<const char*>(return_address) - __ehdr_start - 1
                                     : 0;
}

int report_if_out_of_memory(int error) {
    stop_after_watchdog(error);
    static bool has_reported = false;
    // Report only once, so that a loop that allocates until it fails cannot flood the channel.
    if (error == out_of_memory && !std::exchange(has_reported, true)) {
        send_finding(false, refused_memory_code, "", {});
    }
    return error;
}

int record_result(int error, const char* function, const void* return_address) {
    stop_after_watchdog(error);
    if (given.note_step != nullptr) {
        given.note_step({function, driver_entered_at, call_before(return_address)});
    }
    if (error != 0) {
        last_failure = {error, function, return_address};
    }
    return error;
}

} // namespace espgrade::cuda_entry

using namespace espgrade::cuda_entry;

// These functions are wrapped only so that a failure can be named.
ESPGRADE_WRAP_ANY(cudaGetSymbolAddress, )
ESPGRADE_WRAP_ANY(cudaGetSymbolSize, )
ESPGRADE_WRAP_ANY(cudaSetDevice, )
ESPGRADE_WRAP_ANY(cudaFuncSetAttribute, )
ESPGRADE_WRAP_ANY(cudaStreamEndCapture, )
ESPGRADE_WRAP_ANY(cudaEventDestroy, )
ESPGRADE_WRAP_ANY(cudaEventSynchronize, )
ESPGRADE_WRAP_ANY(cudaEventElapsedTime, )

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
    habits.begin_call(options);
    const unsigned long returned = espgrade::call_solution(given, buffers.data());
    record.returned = returned;
    habits.end_call(record);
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
        wait_for_device();
        note_work_in(nullptr);
        record.has_lost_buffer |=
            __real_cudaMemcpy(given.buffers[i], buffers[i], given.bytes[i], device_to_device) != 0;
        __wrap_cudaFree(buffers[i]);
    }
    separate_calls();
    // This also catches failed calls that are not wrapped, unless the program has read their error.
    if (const int error = report_if_out_of_memory(cudaGetLastError()); error != 0) {
        espgrade::set_text(record.unchecked_error, cudaGetErrorName(error));
        if (error == last_failure.error) {
            espgrade::set_text(record.failed_function, last_failure.function);
            record.failed_at = call_before(last_failure.return_address);
        }
    }
    *call_record = record;
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
