#include "harness/grading/head_start.hpp"

#include "harness/support/errors.hpp"

namespace espgrade {
namespace {

std::unique_ptr<WorkerProcess> start_checker(const JudgeContext& context, const Module& awaited,
                                             std::span<const Case> cases) {
    try {
        return std::make_unique<WorkerProcess>(context.platform, context.assignment.limits, awaited,
                                               cases, WorkerOptions{.is_timed = false});
    } catch (const MachineError&) {
        return nullptr; // The check stage tries again, and says what is wrong.
    }
}

} // namespace

bool HeadStart::suits(const Platform& platform) {
    // The keeper, the solver and the workers all have a context at once.
    constexpr int room_in_checks = 3;
    return platform.gpu && platform.gpu->most_checks_at_once() >= room_in_checks;
}

HeadStart::HeadStart(const JudgeContext& context, Timer& timer, const Sources& sources,
                     Module module, std::span<const Case> cases)
    : timer_(timer), awaited_(std::move(module)),
      compiles_on_device_(context.platform.backend->compiles_on_device || awaited_.python) {
    awaited_.may_use_streams = speaks_of_streams(sources, context.assignment.flags);
    if (compiles_on_device_) {
        timer_.lock_device();
    }
    work_ = std::async(std::launch::async, &HeadStart::work, this, std::cref(context),
                       std::cref(sources), cases);
}

HeadStart::~HeadStart() {
    if (work_.valid()) {
        compiler_ = Compiler::failed;
        work_ = {}; // It waits for the thread, and ends the sanitizers.
        timer_.unlock_device();
    }
}

std::optional<StartedWorkers> HeadStart::finish() {
    compiler_ = Compiler::succeeded;
    return work_.get();
}

std::optional<StartedWorkers> HeadStart::work(const JudgeContext& context, const Sources& sources,
                                              std::span<const Case> cases) {
    const auto goes_on = [&] {
        return compiler_ != Compiler::failed && !timer_.is_device_awaited();
    };
    // A compiler that opens the device needs our turn, and would disturb a timing.
    const auto await_compiler = [&] {
        while (compiler_ == Compiler::running && (compiles_on_device_ || goes_on())) {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
    };
    try {
        if (!compiles_on_device_) {
            timer_.lock_device();
        }
        const bool is_wanted = goes_on();
        std::future<WaitingSanitizers> starting = std::async(std::launch::async, [&] {
            return is_wanted ? start_sanitizers(context, sources, awaited_, cases)
                             : WaitingSanitizers();
        });
        std::future<std::unique_ptr<WorkerProcess>> checker = std::async(std::launch::async, [&] {
            return is_wanted ? start_checker(context, awaited_, cases) : nullptr;
        });
        // A failure stays in the cache, and the check stage meets it again.
        [[maybe_unused]] const std::future<void> solving = std::async(std::launch::async, [&] {
            for (const Case& test_case : cases) {
                if (test_case.is_small && compiler_ == Compiler::running) {
                    context.problems.solved(test_case);
                }
            }
        });
        timer_.prepare_in_turn(awaited_);
        StartedWorkers workers{checker.get(), starting.get()};
        if (compiles_on_device_) {
            await_compiler();
        }
        if (goes_on()) {
            timer_.time_references_ahead();
        }
        await_compiler();
        if (goes_on()) {
            return workers;
        }
    } catch (const MachineError&) {
        // Each stage tries again by itself, and says what is wrong.
        await_compiler();
    }
    timer_.unlock_device();
    return std::nullopt;
}

} // namespace espgrade
