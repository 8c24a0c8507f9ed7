// What the rewriter makes of kernels and of their variables.
#pragma once

#include "machine.h"

// Constant to any one thread. The emulator changes them when it switches threads.
#pragma GCC visibility push(default)
extern const uint3 threadIdx asm("espgrade_thread_index");
extern const uint3 blockIdx asm("espgrade_block_index");
extern const dim3 blockDim asm("espgrade_block_extent");
extern const dim3 gridDim asm("espgrade_grid_extent");
#pragma GCC visibility pop
constexpr int warpSize = 32;

namespace __espgrade {

/// Of the last launch alone, where cudaPeekAtLastError may still hold an earlier call's.
inline thread_local cudaError_t launch_status = cudaSuccess;

struct LaunchBounds {
    constexpr LaunchBounds(unsigned threads = 1024, unsigned = 0, unsigned = 0)
        : most_threads(threads) {}
    unsigned most_threads;
};

/// Flattened, because g++ does not instrument a structure that a call takes or returns by value,
/// as in `term(items[i])`.
template <class Body> __attribute__((flatten)) void run_thread(const void* closure) {
    Body own = *static_cast<const Body*>(closure);
    own();
}

/// `body` is the kernel's, and holds its parameters. Each thread gets a copy of them.
template <class Body> ESPGRADE_INLINE void launch(LaunchBounds bounds, const Body& body) {
    const Configuration given = take_configuration();
    const Kernel kernel{run_thread<Body>, &body, sizeof body, bounds.most_threads, given};
    launch_status = __cudaLaunchKernel(&kernel, given.blocks, given.threads, nullptr,
                                       given.shared_bytes, given.stream);
}

template <class Value> void pass_reference(Value& value, const char* name) {
    note_reference((const void*)__builtin_addressof(value), sizeof value, name);
}

template <Space space, class Value> Value& place(Value& initial, const char* name) {
    static_assert(space != Space::shared || sizeof(Value) <= 48 * 1024,
                  "CUDA allows at most 48 KiB of static shared memory");
    static_assert(space != Space::constant || sizeof(Value) <= 64 * 1024,
                  "CUDA allows at most 64 KiB of constant memory");
    return *static_cast<Value*>(place_variable((const void*)&initial, sizeof(Value), space, name));
}

template <class Array> Array& place_dynamic() { return *static_cast<Array*>(dynamic_shared()); }

} // namespace __espgrade

ESPGRADE_INLINE void __syncthreads(int line = __builtin_LINE()) {
    __espgrade::barrier(false, line);
}
ESPGRADE_INLINE int __syncthreads_count(int vote, int line = __builtin_LINE()) {
    return __espgrade::barrier(vote != 0, line);
}
ESPGRADE_INLINE int __syncthreads_or(int vote, int line = __builtin_LINE()) {
    return __syncthreads_count(vote, line) > 0;
}
ESPGRADE_INLINE int __syncthreads_and(int vote, int line = __builtin_LINE()) {
    return __syncthreads_count(!vote, line) == 0;
}
inline void __threadfence() { __espgrade::fence(); }
inline void __threadfence_block() { __espgrade::fence(); }
inline void __threadfence_system() { __espgrade::fence(); }
inline void __nanosleep(unsigned) { __espgrade::pause(); }
inline long long clock64() { return __espgrade::cycles(); }
ESPGRADE_INLINE void __trap() { __espgrade::trap(); }
