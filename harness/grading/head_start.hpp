// A student waits for `check`, and the GPU is idle while nvcc runs. So all that needs no module is
// done meanwhile: the sanitizers start, the timed problems are made, and the yardstick is timed.
#pragma once

#include "harness/judge/sanitizer.hpp"
#include "harness/timing/timer.hpp"

#include <atomic>
#include <future>

namespace espgrade {

/// It takes the timer's turn on the device, within a DeviceSession, and keeps it only while nobody
/// else waits for one. The timer is its own until finish().
class HeadStart {
public:
    /// Whether the platform has a GPU that is free during a compilation, and takes several
    /// programs.
    static bool suits(const Platform& platform);

    HeadStart(const JudgeContext& context, Timer& timer, const Sources& sources,
              std::span<const Case> cases);
    HeadStart(const HeadStart&) = delete;
    HeadStart& operator=(const HeadStart&) = delete;
    /// Ends the turn, unless finish() has passed it on.
    ~HeadStart();

    /// For when the module is there. Empty if the turn has been given up; else the caller has it.
    std::optional<WaitingSanitizers> finish();

private:
    enum class Compiler : std::uint8_t { running, succeeded, failed };

    std::optional<WaitingSanitizers> work(const JudgeContext& context, const Sources& sources,
                                          std::span<const Case> cases);

    Timer& timer_;
    std::atomic<Compiler> compiler_ = Compiler::running;
    std::future<std::optional<WaitingSanitizers>> work_;
};

} // namespace espgrade
