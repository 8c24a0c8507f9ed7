#include "harness/grading/head_start.hpp"

#include "harness/support/errors.hpp"

namespace espgrade {

bool HeadStart::suits(const Platform& platform) {
    // The keeper, the solver and the sanitizers all have a context at once.
    constexpr int room_in_checks = 3;
    return platform.gpu && platform.gpu->most_checks_at_once() >= room_in_checks &&
           platform.backend->access_checks == AccessChecks::compute_sanitizer;
}

HeadStart::HeadStart(const JudgeContext& context, Timer& timer, const Sources& sources,
                     std::span<const Case> cases)
    : timer_(timer), work_(std::async(std::launch::async, &HeadStart::work, this,
                                      std::cref(context), std::cref(sources), cases)) {}

HeadStart::~HeadStart() {
    if (work_.valid()) {
        compiler_ = Compiler::failed;
        work_ = {}; // It waits for the thread, and ends the sanitizers.
        timer_.unlock_device();
    }
}

std::optional<WaitingSanitizers> HeadStart::finish() {
    compiler_ = Compiler::succeeded;
    return work_.get();
}

std::optional<WaitingSanitizers>
HeadStart::work(const JudgeContext& context, const Sources& sources, std::span<const Case> cases) {
    const auto goes_on = [&] {
        return compiler_ != Compiler::failed && !timer_.is_device_awaited();
    };
    try {
        timer_.lock_device();
        const bool is_wanted = goes_on();
        std::future<WaitingSanitizers> starting = std::async(std::launch::async, [&] {
            return is_wanted ? start_sanitizers(context, sources, cases) : WaitingSanitizers();
        });
        // A failure stays in the cache, and the check stage meets it again.
        [[maybe_unused]] const std::future<void> solving = std::async(std::launch::async, [&] {
            for (const Case& test_case : cases) {
                if (test_case.is_small && compiler_ == Compiler::running) {
                    context.problems.solved(test_case);
                }
            }
        });
        timer_.prepare_in_turn();
        WaitingSanitizers sanitizers = starting.get();
        if (goes_on()) {
            timer_.time_yardstick_ahead();
        }
        while (compiler_ == Compiler::running && goes_on()) {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
        if (goes_on()) {
            return sanitizers;
        }
    } catch (const MachineError&) {
        // Each stage tries again by itself, and says what is wrong.
        timer_.unlock_device();
        return std::nullopt;
    }
    timer_.unlock_device();
    return std::nullopt;
}

} // namespace espgrade
