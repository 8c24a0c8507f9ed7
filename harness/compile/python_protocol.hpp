// What the harness and the worker for Python agree on, besides run/worker/protocol.hpp.
#pragma once

namespace espgrade {

// These are among the runtime files. run/python/driver_hooks.hpp says what the last two are for.
constexpr const char* python_host_file = "python/espgrade_host.py";
constexpr const char* python_worker_file = "python/python_worker.so";
constexpr const char* real_driver_file = "python/libespgrade-driver.so";
constexpr const char* hooked_driver_file = "python/hooked_driver.so";

/// A finding. A library is compiling or being imported, and code_offsets[0] says for how many
/// milliseconds since the last such finding.
constexpr const char* compiling_code = "compiling";
/// The harness ends a worker with this if those findings add up to more than the compile limit.
constexpr const char* compile_limit_code = "compile_limit";

// A worker ends with one of these after an exception. Each of them has a line of kernel.py as its
// place, and so has every other finding of Python code.
constexpr const char* python_exception_code = "python_exception";
constexpr const char* python_compile_error_code = "python_compile_error";
constexpr const char* python_forbidden_code = "python_forbidden";

/// For a profile, the worker saves the machine code of each kernel that it sees launched, in a file
/// whose name ends so.
constexpr const char* launched_code_suffix = ".launched.cubin";

} // namespace espgrade
