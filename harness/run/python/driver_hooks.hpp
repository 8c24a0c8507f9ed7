// Triton, Numba, CuPy, PyCUDA and PyTorch all reach the GPU through CUDA's driver. So hooks in
// front of the driver see the launches and allocations of every library, in every version, as
// worker/cuda_entry sees those of C++.
//
// The hooks are this library's exported functions with the driver's names. hooked_driver.so is an
// empty library that calls itself libcuda.so.1, and depends first on this library and then on the
// real driver. Once it is loaded, the dynamic linker hands it to whoever asks for the driver, and
// looks up each function in that order.
#pragma once

#include "harness/run/python/python_worker.hpp"

namespace espgrade::python {

constexpr int driver_out_of_memory = 2;

inline void* real_driver = nullptr;

/// The arguments have to have exactly the parameters' types. Returns the driver's error.
template <class... Arguments> int call_real(const char* name, Arguments... arguments) {
    constexpr int not_supported = 801;
    void* function = dlsym(real_driver, name);
    return function != nullptr ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...)
                               : not_supported;
}

// NOLINTBEGIN(readability-identifier-naming): CUDA's names.
ESPGRADE_EXPORT int cuMemAlloc_v2(void** address, std::size_t bytes);
ESPGRADE_EXPORT int cuMemFree_v2(void* address);
// NOLINTEND(readability-identifier-naming)

/// Puts a step of the host on the timeline, if one is being recorded.
void note_step(const char* name, std::int64_t start);

} // namespace espgrade::python
