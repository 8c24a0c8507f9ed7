// The calls by which a compiled submission reaches the emulator, besides CUDA's own.
#pragma once

#include "runtime_api.h"

// Inlined even into unoptimised code, so that a finding's address lies in the student's own line.
#define ESPGRADE_INLINE inline __attribute__((always_inline))

#pragma GCC visibility push(default)
namespace __espgrade {

using Bits = unsigned long long;

enum class Space { global, shared, constant, variable, managed, pinned };

/// A kernel with its arguments.
struct Kernel {
    void (*run_thread)(const void* closure);
    const void* closure;
    size_t closure_bytes;
    unsigned most_threads;
};

struct Configuration {
    dim3 blocks;
    dim3 threads;
    size_t shared_bytes;
    cudaStream_t stream;
};

/// What stood between <<< and >>>. The call of the kernel that follows takes it.
void configure(dim3 blocks, dim3 threads, size_t shared_bytes = 0, cudaStream_t stream = nullptr);
Configuration take_configuration();

/// Gives a variable a home whose ends are known.
void* place_variable(const void* initial, size_t bytes, Space space, const char* name);
void* dynamic_shared();

/// Counts the votes. `line` tells one barrier from another.
int barrier(bool vote, int line);
void fence();
/// Lets the other threads run.
void pause();

Bits shuffle(unsigned mask, Bits value, unsigned source_lane);
unsigned ballot(unsigned mask, bool vote);
/// The lanes that come to `line` together.
unsigned converged_lanes(int line);

Bits begin_atomic(const void* address, size_t bytes);
void end_atomic(void* address, size_t bytes, Bits value);

long long cycles();
[[noreturn]] void trap();
[[noreturn]] void unsupported(const char* construct);

/// What cudaTextureObject_t points to.
struct Texture {
    const void* elements;
    size_t bytes;
};

} // namespace __espgrade

/// Under nvcc's name for it, so that harness/run/worker/cuda_entry.cpp sees it as any other launch.
extern "C" cudaError_t __cudaLaunchKernel(const __espgrade::Kernel* kernel, dim3 blocks,
                                          dim3 threads, void** unused, size_t shared_bytes,
                                          cudaStream_t stream);
#pragma GCC visibility pop
