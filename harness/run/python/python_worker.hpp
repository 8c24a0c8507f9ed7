// The worker for Python. It is the usual worker, built as a library that the interpreter loads.
//
//   python espgrade_host.py ──▶ espgrade_serve() ──▶ run_worker() ──▶ back into espgrade_host.py,
//                                                                     once for each call
//
// So any interpreter will do, and building espgrade needs none. The student's code can replace
// every Python function in this process. That gains nothing, for the same reason as in C++: the
// clock and the expected outputs are in other processes.
#pragma once

#include "harness/compile/python_protocol.hpp"
#include "harness/run/worker/worker.hpp"

#include <map>

/// The rest of this library is hidden. These functions are for Python and for its libraries.
#define ESPGRADE_EXPORT extern "C" [[gnu::visibility("default")]]

namespace espgrade::python {

/// The functions of espgrade_host.py. After an exception, they call espgrade_fail().
struct Callbacks {
    void (*prepare)();
    void (*load)(const char* path);
    /// `function` is 0 for the task's, and 1 for its set-up. Returns the bytes of the value.
    std::uint64_t (*call)(int function, void* const* buffers, const unsigned long* bytes,
                          const double* numbers, bool may_compile);
    /// Wraps the buffers as `call` does, but calls nothing of the student's.
    void (*rehearse)(void* const* buffers, const unsigned long* bytes, const double* numbers);
    int (*students_line)();
};

inline Callbacks callbacks;
/// Null until the student's file is loaded.
inline Buffers* buffers = nullptr;
/// There is no GPU, so a library's simulator runs the kernels.
inline bool is_simulated = false;
/// The buffers that a solution has made for itself on a simulator, with their bytes.
inline std::map<void*, std::size_t> simulated_blocks;

// The call that is running.
inline CallArguments given;
inline CallOptions options;
inline CallRecord record;

/// Counts a launch. Returns false if the harness wants it left out.
bool count_launch(const LaunchShape& shape, const void* stream);

/// From now on, every library that asks for CUDA's driver gets it with our hooks. `real_driver` is
/// the path of real_driver_file.
void hook_driver(const char* real_driver);

} // namespace espgrade::python
