// Why code is slow, from what was compiled and launched. A hint names a cost, never a solution.
#pragma once

#include "harness/compile/platform.hpp"
#include "harness/run/worker/call_record.hpp"
#include <string_view>
#include <vector>

namespace espgrade {

/// What was seen of one timed call.
struct TimedCall {
    const Case* test_case = nullptr; ///< One of the course's.
    CallRecord record;
    Seconds duration{};
};

constexpr std::size_t most_hints = 3;

/// The likely costliest first.
std::vector<Note> gpu_hints(const Task& task, const Module& module, const TimedCall& call,
                            int multiprocessors);
std::vector<Note> cpu_hints(const TimedCall& call, int cores);

/// Where a speed stands among the lecture's steps, if the task has any.
std::optional<Note> lecture_note(const Task& task, double speed);

/// The gigabytes a second that a speed on the timed cases stands for, by their least traffic.
double bandwidth_at(const Assignment& assignment, double speed);
/// `copy_speed` is that of the copy reference, in the task's unit too.
Note bandwidth_note(const Assignment& assignment, double speed, double copy_speed);

/// The instructions of the innermost loop that takes most roots, in the kernel whose mangled name
/// starts with `kernel`; of the whole kernel, if no loop takes one. They are views into `ptx`.
std::vector<std::string_view> hot_loop(std::string_view ptx, std::string_view kernel);

} // namespace espgrade
