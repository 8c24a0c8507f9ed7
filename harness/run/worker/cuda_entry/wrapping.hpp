// This folder is linked into every submission on the CUDA track, real or emulated. The linker's
// --wrap sends the submission's runtime calls through it, which shows its launches with no profiler
// and no look at its source. It declares CUDA's types itself, so that one object file serves every
// toolkit.
#pragma once

#include "harness/run/worker/habits.hpp"
#include "harness/run/worker/protocol.hpp"

#include <atomic>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): CUDA's and ld's names.
extern "C" int cudaGetLastError();
extern "C" const char* cudaGetErrorName(int error);
/// Only the emulator defines this function.
extern "C" [[gnu::weak, gnu::visibility("default")]] void espgradeMarkFreed(void* address,
                                                                            bool is_freed);

// The real function is weak, since no one toolkit has all of these names.
#define ESPGRADE_REAL(name, ...) extern "C" [[gnu::weak]] int __real_##name(__VA_ARGS__);

// The build finds the names to wrap by the lines that start with this macro's name.
#define ESPGRADE_WRAP(name, ...)                                                                   \
    ESPGRADE_REAL(name, __VA_ARGS__)                                                               \
    extern "C" int __wrap_##name(__VA_ARGS__)

/// Calls the real function for the submission, and notes a failure with the place of the call.
#define ESPGRADE_CALL(name, ...)                                                                   \
    record_result(in_driver([&] { return __real_##name(__VA_ARGS__); }), #name,                    \
                  __builtin_return_address(0))

// Wraps a function that takes up to eight integers or pointers, and runs `before` first.
#define ESPGRADE_WRAP_ANY(name, before)                                                            \
    ESPGRADE_WRAP(name, void* a, void* b, void* c, void* d, void* e, void* f, void* g, void* h) {  \
        before;                                                                                    \
        return ESPGRADE_CALL(name, a, b, c, d, e, f, g, h);                                        \
    }

ESPGRADE_REAL(cudaDeviceSynchronize)
ESPGRADE_REAL(cudaStreamSynchronize, void* stream)
ESPGRADE_REAL(cudaStreamCreateWithFlags, void** stream, unsigned flags)
ESPGRADE_REAL(cudaMemsetAsync, void* address, int byte, size_t bytes, void* stream)
ESPGRADE_REAL(cudaMemcpy, void* to, const void* from, size_t bytes, int direction)
extern "C" int __wrap_cudaFree(void* address);
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

namespace espgrade::cuda_entry {

constexpr int out_of_memory = 2;
constexpr unsigned non_blocking = 1;
constexpr int host_to_device = 1;
constexpr int device_to_host = 2;
constexpr int device_to_device = 3;

// The call that is running.
inline CallArguments given;
inline std::array<bool, most_call_buffers> is_given_buffer_freed{};
inline CallOptions options;
inline CallRecord record;
inline Habits habits;

/// When this thread last called the runtime. It is set only while a timeline is recorded.
inline thread_local std::int64_t driver_entered_at = 0;

template <class Call> int in_driver(Call call) {
    if (given.note_step != nullptr) {
        driver_entered_at = nanoseconds_now();
    }
    habits.enter_driver();
    const int error = call();
    habits.leave_driver();
    return error;
}

/// A lock that needs no library. The submission may call from several threads.
class SpinLock {
public:
    void lock() {
        while (is_taken_.test_and_set(std::memory_order_acquire)) {
        }
    }
    void unlock() { is_taken_.clear(std::memory_order_release); }

private:
    std::atomic_flag is_taken_;
};

// call.cpp

/// The offset in the module of the call that returns there, or 0 for a null address.
std::uint64_t call_before(const void* return_address);
/// Both return `error`. The first also puts the call of `function` on the timeline.
int record_result(int error, const char* function, const void* return_address);
int report_if_out_of_memory(int error);

// streams.cpp

/// Call this before work is put into a stream. Returns true if earlier work should have ended by
/// now, as this is the first work of the call, or the first after a wait.
bool note_work_in(void* stream);
/// Waits for the device, or only makes later work wait if the program cannot tell the difference.
int wait_for_device();
/// From now on, every wait is real.
void note_observer();
/// From now on, the device also has to be idle between two calls.
void note_host_access();
/// Keeps the work of this call apart from the next call's.
void separate_calls();

} // namespace espgrade::cuda_entry
