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
                  context.assignment,
                  with_task_headers(*platform.task, yardstick_file(context.assignment.track)));
    if (const auto* fault = std::get_if<Fault>(&build)) {
        return fault->verdict == Verdict::compile_error && !fault->compiler_ran_out_of_time &&
                       !has_added
                   ? fault->message
                   : "";
    }
    const Outcome outcome = check(context, std::get<Module>(build), cases);
    if (!outcome.wrong_answers.empty()) {
        return fmt::format("It disagrees with task.cpp on case {}.",
                           outcome.wrong_answers.front().problem->test_case.name);
    }
    // The emulator may be too slow for tuned code that a GPU would finish.
    if (!outcome.fault || !judges_student(outcome.fault->verdict) ||
        (outcome.ran_out_of_time() && !platform.backend->is_timed() && !has_added)) {
        return "";
    }
    return fmt::format("On case {}, its verdict is: {}. {}", outcome.fault->feedback.failing_case,
                       words_for(outcome.fault->verdict), outcome.fault->message);
}

} // namespace

bool YardstickCheck::has_own_yardstick() const {
    const Task& task = *context_.assignment.task;
    return !task.is_built_in && task.files.contains(yardstick_file(context_.assignment.track));
}

std::string YardstickCheck::failure_on_added_cases() {
    const std::vector<Case>& added = context_.assignment.cases.added;
    const std::scoped_lock lock(mutex_);
    if (!added_failure_) {
        added_failure_ =
            has_own_yardstick() && !added.empty() ? failure_of_yardstick(context_, added) : "";
    }
    return *added_failure_;
}

void YardstickCheck::require_right_on(std::span<const Case> cases) {
    const bool is_own = has_own_yardstick();
    if (!is_own && !context_.platform.has_yardstick()) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    std::vector<Case> unchecked(cases.begin(), cases.end());
    std::erase_if(unchecked, [&](const Case& test_case) {
        return test_case.is_added || passed_cases_.contains(test_case.name);
    });
    // A failure is not remembered, as a neighbour on the device may have caused it.
    const std::string failure = unchecked.empty() ? "" : failure_of_yardstick(context_, unchecked);
    if (!failure.empty()) {
        throw TaskFailure(
            is_own ? fmt::format("the task's own {} fails too. {} `espgrade task verify` says more",
                                 yardstick_file(context_.assignment.track), failure)
                   : fmt::format("the yardstick fails too. {} Look at the limits in course.toml, "
                                 "and run `espgrade doctor`",
                                 failure));
    }
    for (const Case& test_case : unchecked) {
        passed_cases_.insert(test_case.name);
    }
}

} // namespace espgrade
