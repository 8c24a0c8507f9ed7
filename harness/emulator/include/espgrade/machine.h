// The calls by which a compiled submission reaches the emulator, besides CUDA's own.
#pragma once

#include "runtime_api.h"

// Inlined even into unoptimised code, so that a finding's address lies in the student's own line.
#define ESPGRADE_INLINE inline __attribute__((always_inline))

#pragma GCC visibility push(default)
namespace __espgrade {

using Bits = unsigned long long;

/// `pageable` is one of the task's buffers in the host's ordinary memory.
enum class Space { global, shared, constant, variable, managed, pinned, pageable };

struct Configuration {
    dim3 blocks;
    dim3 threads;
    size_t shared_bytes;
    cudaStream_t stream;
    bool is_cooperative;
    const void* launch_site; ///< In the code that launches.
    const void* kernel_site; ///< In the kernel's function.
};

/// A kernel with its arguments.
struct Kernel {
    void (*run_thread)(const void* closure);
    const void* closure;
    size_t closure_bytes;
    unsigned most_threads;
    Configuration given;
};

/// What stood between <<< and >>>. The call of the kernel that follows takes it.
void configure(dim3 blocks, dim3 threads, size_t shared_bytes = 0, cudaStream_t stream = nullptr,
               bool is_cooperative = false);
Configuration take_configuration();
/// The kernel that is about to be launched has a parameter that refers to these bytes.
void note_reference(const void* address, size_t bytes, const char* name);

/// Calls a kernel with the values that `arguments` point to.
using KernelCaller = void(const void* kernel, void** arguments);
void register_kernel(const void* kernel, KernelCaller* caller);
void call_registered(const void* kernel, void** arguments);

/// Runs `closure` now, or keeps a copy of its bytes if the stream is being captured.
cudaError_t enqueue(cudaStream_t stream, cudaError_t (*run)(const void* closure),
                    const void* closure, size_t bytes);

// They fail on the other side, as nvcc would have.
void enter_host_function(const char* name);
void enter_device_function(const char* name);

/// Gives a variable a home whose ends are known.
void* place_variable(const void* initial, size_t bytes, Space space, const char* name);
void* dynamic_shared();

/// Counts the votes. `line` tells one barrier from another.
int barrier(bool vote, int line);
void grid_barrier();
bool is_cooperative();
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

/// What cudaTextureObject_t points to.
struct Texture {
    const void* elements;
    size_t bytes;
};

} // namespace __espgrade

/// Under nvcc's name for it, so that harness/run/worker/cuda_entry/ sees it as any other launch.
extern "C" cudaError_t __cudaLaunchKernel(const __espgrade::Kernel* kernel, dim3 blocks,
                                          dim3 threads, void** unused, size_t shared_bytes,
                                          cudaStream_t stream);
#pragma GCC visibility pop
