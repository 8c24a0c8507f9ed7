#include "harness/grading/yardstick_check.hpp"

#include "harness/judge/check.hpp"
#include "harness/timing/quiet_device.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// Empty if it passes, and also if this machine cannot tell.
std::string failure_of_yardstick(const JudgeContext& context, std::span<const Case> cases) {
    const Platform& platform = context.platform;
    const DeviceLock turn(platform, LockMode::shared, [](std::string_view) {});
    const bool has_added = std::ranges::any_of(cases, &Case::is_added);
    // The reference is not built with the added cases' macros.
    const Build build =
        platform.backend->is_timed() && !has_added
            ? Build(platform.reference(platform.backend->yardstick))
            : platform.compile(
                  context.course,
                  with_task_headers(*platform.task, yardstick_file(context.course.track)));
    if (const auto* fault = std::get_if<Fault>(&build)) {
        return fault->verdict == Verdict::compile_error && !fault->compiler_ran_out_of_time &&
                       !has_added
                   ? fault->message
                   : "";
    }
    const Outcome outcome = check(context, std::get<Module>(build), cases);
    if (!outcome.wrong_answers.empty()) {
        return fmt::format("It disagrees with task.cpp on case {}.",
                           outcome.wrong_answers.front().problem->recipe.name);
    }
    if (outcome.fault && has_added && judges_student(outcome.fault->verdict)) {
        return fmt::format("It gets {} on case {}.", name_of(outcome.fault->verdict),
                           outcome.fault->feedback.failing_case);
    }
    return outcome.fault && outcome.fault->verdict == Verdict::memory_error ? outcome.fault->message
                                                                            : "";
}

} // namespace

bool YardstickCheck::has_own_yardstick() const {
    const Task& task = *context_.course.task;
    return !task.is_built_in && task.files.contains(yardstick_file(context_.course.track));
}

std::string YardstickCheck::failure_on_added_cases() {
    const std::vector<Case>& added = context_.course.cases.added;
    const std::scoped_lock lock(mutex_);
    if (!added_failure_) {
        added_failure_ =
            has_own_yardstick() && !added.empty() ? failure_of_yardstick(context_, added) : "";
    }
    return *added_failure_;
}

void YardstickCheck::require_right_on(std::span<const Case> cases) {
    if (!has_own_yardstick()) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    std::vector<Case> unchecked(cases.begin(), cases.end());
    std::erase_if(unchecked, [&](const Case& recipe) {
        return recipe.is_added || checked_cases_.contains(recipe.name);
    });
    if (failure_.empty() && !unchecked.empty()) {
        failure_ = failure_of_yardstick(context_, unchecked);
        for (const Case& recipe : unchecked) {
            checked_cases_.insert(recipe.name);
        }
    }
    if (!failure_.empty()) {
        throw TaskFailure(
            fmt::format("the task's own {} fails too. {} `espgrade task verify` says more",
                        yardstick_file(context_.course.track), failure_));
    }
}

} // namespace espgrade
