// What the harness and a worker agree on for OpenCL, besides run/worker/protocol.hpp.
#pragma once

#include <string_view>

namespace espgrade {

constexpr const char* opencl_loader = "libOpenCL.so.1";
/// Holds the key of the worker's device, as `worker devices` has printed it.
constexpr const char* opencl_device_variable = "ESPGRADE_WORKER_DEVICE";
/// Beside a module, with the options for building its kernel.cl.
constexpr const char* opencl_options_file = "espgrade_options";
/// The folder in which the kernel's compiler sees the headers.
constexpr const char* opencl_source_link = "espgrade_source";
/// The exit code of `worker build` if the kernel is at fault.
constexpr int kernel_build_failure = 10;

// The codes of findings. Their texts have "error -5" or the like in place of an error's name.

/// OpenCL has no option that turns a warning on, but the drivers' compilers are all Clang. The
/// warnings count these lines too, as NVIDIA's driver ignores #line in its messages.
constexpr std::string_view opencl_warnings_preamble =
    "#pragma clang diagnostic ignored \"-Weverything\"\n"
    "#pragma clang diagnostic warning \"-Wuninitialized\"\n";

/// One of the host code's calls has failed. The code may recover from it.
constexpr const char* failed_call_code = "failed_call";
/// That call was a launch, and the same kernel has been launched after all.
constexpr const char* launched_again_code = "launched_again";
/// The function has returned, and has never looked at such an error.
constexpr const char* unchecked_call_code = "unchecked_call";
/// The host code has released what is the caller's.
constexpr const char* released_object_code = "released_object";
/// On the processor, a kernel has been given more memory of some kind than a GPU would allow.
constexpr const char* beyond_gpus_code = "beyond_gpus";
/// The processor lacks something that a GPU has. The worker ends.
constexpr const char* beyond_processor_code = "beyond_processor";
/// One of the worker's own calls has failed, as they do after a kernel has crashed.
constexpr const char* opencl_failure_code = "opencl_failure";
constexpr const char* kernel_build_code = "kernel_build";

} // namespace espgrade
