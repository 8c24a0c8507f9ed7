// What kernels ask of the emulator.
#include "harness/emulator/access.hpp"
#include "harness/emulator/threads.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cstring>

using namespace espgrade::emulator;

void* __espgrade::place_variable(const void* initial, size_t bytes, Space space, const char* name) {
    Buffer* buffer = allocate(bytes, space);
    if (buffer == nullptr) {
        fail_unsupported("a variable of this size", ESPGRADE_CALLER);
    }
    buffer->name = name;
    // Large arrays are mostly zero, and copying would make their pages real.
    const auto* first = static_cast<const std::byte*>(initial);
    if (std::any_of(first, first + bytes, [](std::byte part) { return part != std::byte{}; })) {
        std::memcpy(buffer->start, initial, bytes);
    }
    buffer->mark_written(buffer->start, bytes);
    return buffer->start;
}

int __espgrade::barrier(bool vote, int line) {
    return static_cast<int>(wait_as({.state = State::at_barrier,
                                     .site = ESPGRADE_CALLER,
                                     .line = line,
                                     .value = vote ? 1U : 0}));
}

void __espgrade::grid_barrier() {
    if (on_device && !is_cooperative()) {
        fail("kernel_failure",
             "{0}: a barrier for the whole grid needs a launch by cudaLaunchCooperativeKernel.",
             ESPGRADE_CALLER);
    }
    wait_as({State::at_grid_barrier, ESPGRADE_CALLER});
}

void __espgrade::enter_host_function(const char* name) {
    if (on_device) {
        fail("wrong_side",
             fmt::format("{{0}}: device code calls {}, which is a host function. nvcc refuses "
                         "that; put __device__ before the function's definition.",
                         name),
             ESPGRADE_CALLER);
    }
}

void __espgrade::enter_device_function(const char* name) {
    if (!on_device) {
        fail("wrong_side",
             fmt::format("{{0}}: host code calls {}, which is a __device__ function. nvcc refuses "
                         "that; put __host__ before the function's definition as well.",
                         name),
             ESPGRADE_CALLER);
    }
}

void __espgrade::fence() { ordering.last_fence = ++ordering.time; }

void __espgrade::pause() { wait_as({State::ready, ESPGRADE_CALLER}); }

Bits __espgrade::shuffle(unsigned mask, Bits value, unsigned source_lane) {
    return wait_as({.state = State::at_shuffle,
                    .site = ESPGRADE_CALLER,
                    .mask = mask,
                    .source_lane = source_lane % warp_size,
                    .value = value});
}

unsigned __espgrade::ballot(unsigned mask, bool vote) {
    return static_cast<unsigned>(wait_as({.state = State::at_ballot,
                                          .site = ESPGRADE_CALLER,
                                          .mask = mask,
                                          .value = vote ? 1U : 0}));
}

unsigned __espgrade::converged_lanes(int line) {
    return static_cast<unsigned>(wait_as({State::converging, ESPGRADE_CALLER, line}));
}

Bits __espgrade::begin_atomic(const void* address, size_t bytes) {
    check_access({address, bytes, Use::atomic, ESPGRADE_CALLER});
    Bits value = 0;
    std::memcpy(&value, address, bytes);
    return value;
}

void __espgrade::end_atomic(void* address, size_t bytes, Bits value) {
    // One that changes nothing may be a lock's failed try.
    if (std::memcmp(address, &value, bytes) == 0) {
        yield_at(address, ESPGRADE_CALLER);
    } else {
        std::memcpy(address, &value, bytes);
    }
}

long long __espgrade::cycles() {
    using Cycles = std::chrono::duration<long long, std::ratio<1, 2'000'000'000>>;
    return Cycles(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void __espgrade::trap() {
    fail("kernel_failure", fmt::format("{{0}}: {} called __trap().", running_thread()),
         ESPGRADE_CALLER);
}
