// A student waits for `check`, and the GPU is idle while nvcc runs. So all that needs no module is
// done meanwhile: the workers start, the problems are made, and the yardstick is timed.
#pragma once

#include "harness/judge/sanitizer.hpp"
#include "harness/timing/timer.hpp"

#include <atomic>
#include <future>

namespace espgrade {

/// Workers that have opened the device, and wait for the compiled module.
struct StartedWorkers {
    std::unique_ptr<WorkerProcess> for_check{}; ///< Null if it has failed to start.
    WaitingSanitizers sanitizers{};
};

/// It takes the timer's turn on the device, and keeps it only while nobody else waits for one. The
/// timer is its own until finish().
class HeadStart {
public:
    /// Whether the platform has a GPU that takes several programs.
    static bool suits(const Platform& platform);

    /// `module` is empty, except in Python. There it is read at once, and what takes time is its
    /// warm-up, which uses the device.
    HeadStart(const JudgeContext& context, Timer& timer, const Sources& sources, Module module,
              std::span<const Case> cases);
    HeadStart(const HeadStart&) = delete;
    HeadStart& operator=(const HeadStart&) = delete;
    /// Ends the turn, unless finish() has passed it on.
    ~HeadStart();

    /// For when the module is there. Empty if the turn has been given up; else the caller has it.
    std::optional<StartedWorkers> finish();

private:
    enum class Compiler : std::uint8_t { running, succeeded, failed };

    std::optional<StartedWorkers> work(const JudgeContext& context, const Sources& sources,
                                       std::span<const Case> cases);

    Timer& timer_;
    Module awaited_;
    bool compiles_on_device_;
    std::atomic<Compiler> compiler_ = Compiler::running;
    std::future<std::optional<StartedWorkers>> work_;
};

} // namespace espgrade
