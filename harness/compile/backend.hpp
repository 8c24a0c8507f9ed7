// How a target compiles and runs code. The stages ask this, and never which target it is. There is
// one class for each of CUDA's GPU, the emulator, the processor and OpenCL, in the *_backend.cpp
// files.
#pragma once

#include "harness/compile/module.hpp"

namespace espgrade {

struct Platform;

/// Who finds invalid accesses and races that leave the outputs right.
enum class AccessChecks : std::uint8_t {
    the_target_itself,
    compute_sanitizer,
    oclgrind,
    address_sanitizer
};

/// What the emulator puts into a local variable that has no initialiser.
enum class UnsetLocals : std::uint8_t { rubbish, zeros };

/// What one run of a compiler is to make.
struct BuildOrder {
    const Platform& platform;
    const Assignment& assignment;
    const Sources& sources;
    std::string macros{}; ///< #define lines, to come just before the solution.
    /// False for the task's expected.cu, which includes problem.h instead.
    bool is_solution = true;
    /// The same source has been built with other macros.
    bool is_further_build = false;
    /// Calls a function whose parameters are not the signature's, if the arguments convert.
    bool converts_arguments = false;
    /// Also makes Module::sanitized, on a target whose sanitizer needs a build of its own.
    bool is_for_sanitizer = false;
    UnsetLocals unset_locals = UnsetLocals::rubbish;
};

class Backend {
public:
    virtual ~Backend() = default;

    /// Throws a MachineError if the compiler, and not the submission, is at fault.
    [[nodiscard]] virtual Build compile(const BuildOrder& order) const = 0;
    /// What g++ has to say about a module's source.
    [[nodiscard]] virtual std::string warnings(const BuildOrder& /*order*/,
                                               const Module& module) const {
        return module.warnings;
    }
    /// What the compiler says of the loops that it has and has not vectorised. Empty for a GPU.
    [[nodiscard]] virtual std::string loop_report(const BuildOrder& /*order*/) const { return ""; }

    /// What would make a timing unfair at this moment, or nothing. `own_programs` of those that use
    /// the card are part of the timing.
    [[nodiscard]] virtual std::string disturbance(const TimingPlan& /*plan*/,
                                                  unsigned /*own_programs*/) const {
        return "";
    }

    /// False for what stands in for a GPU, which takes no DeviceLock either.
    [[nodiscard]] bool is_timed() const { return !yardstick.empty(); }

    std::string yardstick; ///< The reference that speeds are measured against.
    // A task may lack these two, and in a starter kit the yardstick.
    std::string exact_reference; ///< Computes the large expected outputs, in place of the host.
    std::string peak_reference;  ///< The most that the plain method can reach.
    std::string copy_reference;  ///< Moves a case's bytes, whatever the task.
    std::string worker_buffers;  ///< Where the worker keeps the buffers; see run_worker.cpp.
    Words worker_options;
    /// What chooses the device, for the worker.
    Words device_environment;
    std::string why_no_keeper; ///< Empty if one may work.
    /// Compiling opens the device, or takes its cores.
    bool compiles_on_device = false;
    /// It is not timed, but fast enough to be given the large cases.
    bool tries_large_cases = false;
    /// Shorter calls are timed in bursts, so that what the clock misses is a small share.
    Seconds shortest_burst{0};
    std::string driver_library;
    std::string device_id; ///< The same for all who share the device, so that they can take turns.
    /// The code runs beside the host, whose other work then does not slow it.
    bool is_gpu = false;
    int multiprocessors = 0; ///< Of a GPU.
    AccessChecks access_checks = AccessChecks::the_target_itself;
    std::string left_unchecked; ///< Said with every result, if the target cannot check everything.
};

std::unique_ptr<Backend> cpu_backend();
/// The platform has found a GPU and nvcc.
std::unique_ptr<Backend> gpu_backend(const Platform& platform);
std::unique_ptr<Backend> emulated_backend(const Platform& platform, const Assignment& assignment);
/// The platform has chosen a device.
std::unique_ptr<Backend> opencl_backend(const Platform& platform);

/// Also without a GPU, where nvcc still decides whether a file compiles.
Build compile_with_nvcc(const BuildOrder& order);
/// Also with a GPU, as nvcc misses most variables that are read before they are set.
std::string warnings_under_emulation(const BuildOrder& order);

} // namespace espgrade
