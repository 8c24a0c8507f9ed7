#include "harness/grading/yardstick_check.hpp"

#include "harness/judge/check.hpp"
#include "harness/timing/quiet_device.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// Empty if it passes, and also if this machine cannot tell.
std::string failure_of_yardstick(const JudgeContext& context, const std::string& file,
                                 std::span<const Case> cases) {
    const Platform& platform = context.platform;
    const DeviceLock turn(platform, LockMode::shared, [](std::string_view) {});
    const Build build =
        platform.backend->is_timed()
            ? Build(platform.reference(platform.backend->yardstick))
            : platform.compile(context.course, with_task_headers(*platform.task, file));
    if (const auto* fault = std::get_if<Fault>(&build)) {
        return fault->verdict == Verdict::compile_error && !fault->compiler_ran_out_of_time
                   ? fault->message
                   : "";
    }
    const Outcome outcome = check(context, std::get<Module>(build), cases);
    if (!outcome.wrong_answers.empty()) {
        return fmt::format("It disagrees with task.cpp on case {}.",
                           outcome.wrong_answers.front().problem->recipe.name);
    }
    return outcome.fault && outcome.fault->verdict == Verdict::memory_error ? outcome.fault->message
                                                                            : "";
}

} // namespace

void YardstickCheck::require_right_on(std::span<const Case> cases) {
    const std::string file = yardstick_file(context_.course.track);
    if (context_.course.task->is_built_in || !context_.course.task->files.contains(file)) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    std::vector<Case> unchecked(cases.begin(), cases.end());
    std::erase_if(unchecked,
                  [&](const Case& recipe) { return checked_cases_.contains(recipe.name); });
    if (failure_.empty() && !unchecked.empty()) {
        failure_ = failure_of_yardstick(context_, file, unchecked);
        for (const Case& recipe : unchecked) {
            checked_cases_.insert(recipe.name);
        }
    }
    if (!failure_.empty()) {
        throw TaskFailure(fmt::format(
            "the task's own {} fails too. {} `espgrade task verify` says more", file, failure_));
    }
}

} // namespace espgrade
