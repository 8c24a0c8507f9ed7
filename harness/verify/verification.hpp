// Finds what would go wrong with a task in the semester.
#pragma once

#include "harness/grading/grader.hpp"

namespace espgrade {

enum class Soundness : std::uint8_t { ok, fault, unchecked };
template <> inline constexpr std::array enum_names<Soundness>{"ok", "fault", "unchecked"};

struct TaskFinding {
    Soundness soundness = Soundness::ok;
    std::string subject;
    std::string text;
};

/// It may be called from any thread.
using OnFinding = std::function<void(const TaskFinding&)>;

/// What verify_tolerance() has found, by the problems that it has looked at. A task's tracks often
/// have the same problems, and the large ones take seconds to make.
using ToleranceFindings = std::map<Words, std::vector<TaskFinding>>;

/// For the platform's track. `samples` are the files in the task's folder of that name. Throws a
/// MachineError if the machine fails, and not the task.
void verify_task(const Platform& platform, const Assignment& assignment,
                 std::span<const fs::path> samples, int jobs, const OnFinding& on_finding,
                 ToleranceFindings& known);

// The parts of that. Each throws a TaskFailure if the task's code fails.

/// The same seed has to give the same inputs, and another seed others.
TaskFinding verify_generator(const JudgeContext& context);
/// No wrong answer that is easy to give may pass.
std::vector<TaskFinding> verify_tolerance(const JudgeContext& context, ToleranceFindings& known);

/// For a task that judges in code. Its checker has to reject wrong answers, and must not crash on
/// them. They are made from the answers of `solutions`, which have to be right ones.
std::vector<TaskFinding> verify_checker(const JudgeContext& context,
                                        std::span<const Sources> solutions);

} // namespace espgrade
