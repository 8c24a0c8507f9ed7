#pragma once

#include "harness/build/kit.hpp"
#include "harness/build/toolchain.hpp"
#include "harness/course/course.hpp"
#include "harness/sandbox/sandbox.hpp"
#include "leaderboard/records/result.hpp"

namespace espgrade {

struct Gpu {
    std::string name;
    std::string uuid;
    std::string architecture; ///< "sm_90"
    int multiprocessors = 0;
    std::vector<std::string> siblings{}; ///< The UUIDs of all cards of this model, its own too.
};

struct PlatformChoice {
    bool emulate = false;
    std::optional<Protection> protection; ///< The best that works, if empty.
};

/// What this machine has for building and running a course's submissions. Throws a MachineError if
/// that is not enough.
struct Platform {
    Platform(const Course& course, PlatformChoice choice);

    Kit kit;
    Sandbox sandbox;
    HostCompiler host_compiler;
    std::optional<CudaToolkit> toolkit;
    std::optional<Gpu> gpu;
    std::string why_emulated; ///< Empty unless the target is the emulator.
    Machine machine;

    [[nodiscard]] Target target() const { return machine.target; }
    /// The CUDA driver's library, or the emulator's.
    [[nodiscard]] std::string driver_library() const;
    /// Runs one of this machine's tools in the sandbox, in a scratch folder of its own.
    [[nodiscard]] Ending run_tool(std::vector<std::string> command,
                                  std::vector<fs::path> readable = {}) const;

private:
    /// Gives the reason why there is none to use, or nothing.
    std::string find_gpu();
};

} // namespace espgrade
