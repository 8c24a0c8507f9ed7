#pragma once

#include "harness/compile/backend.hpp"
#include "harness/compile/runtime_files.hpp"
#include "harness/compile/toolchain.hpp"
#include "harness/sandbox/sandbox.hpp"

namespace espgrade {

struct Gpu {
    std::string name;
    std::string uuid;
    std::string architecture; ///< "sm_90"
    int multiprocessors = 0;
    std::vector<std::string> siblings{}; ///< The UUIDs of all cards of this model, its own too.
};

/// What NVIDIA's management library says of a card. It only ever reads.
struct CardState {
    unsigned programs = 0;
    /// By heat or by the power supply. Holding to its power limit is a card's normal state.
    bool is_throttled = false;
};

/// Empty where the library is missing or does not know the card.
std::optional<CardState> card_state(const Gpu& gpu);

constexpr const char* cuda_driver = "libcuda.so.1";

struct PlatformChoice {
    bool emulate = false;
    std::optional<Protection> protection; ///< The best that works, if empty.
};

/// What this machine has for building and running a course's submissions. Throws a MachineError if
/// that is not enough.
struct Platform {
    Platform(const Course& course, PlatformChoice choice);

    RuntimeFiles runtime;
    Sandbox sandbox;
    HostCompiler host_compiler;
    std::optional<CudaToolkit> toolkit;
    std::optional<Gpu> gpu;
    std::string why_emulated; ///< Empty unless the target is the emulator.
    Machine machine;
    std::unique_ptr<const Backend> backend;

    [[nodiscard]] Target target() const { return machine.target; }
    [[nodiscard]] Build compile(const Course& course, const Sources& sources) const {
        return backend->compile(*this, course, sources);
    }
    /// One of espgrade's own solutions: "gpu-tuned", "cpu-parallel" and so on.
    [[nodiscard]] Module reference(std::string_view name) const {
        return {runtime.reference(std::string(name) + ".so")};
    }
    /// Runs one of this machine's tools in the sandbox, in a scratch folder of its own.
    [[nodiscard]] ExitStatus run_tool(std::vector<std::string> command,
                                      std::vector<fs::path> readable = {}) const;

private:
    /// Sets `gpu` and gives an empty text, or gives the reason why no GPU can be used.
    std::string find_gpu();
    std::unique_ptr<Backend> choose_cuda_backend(bool emulate);
};

} // namespace espgrade
