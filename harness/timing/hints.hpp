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
    bool has_free_allocations = false; ///< They were not charged. See run/worker/habits.hpp.
};

constexpr std::size_t most_hints = 3;

/// Returns the hints, with the one that likely costs most first.
std::vector<Note> gpu_hints(const Task& task, const Module& module, const TimedCall& call,
                            int multiprocessors);
std::vector<Note> cpu_hints(const TimedCall& call, int cores);

/// For code whose allocations were not charged.
Note allocation_note(std::size_t allocations);

/// Where a speed stands among the lecture's steps, if the task has any.
std::optional<Note> lecture_note(const Task& task, double speed);

/// Converts a speed on the timed cases to gigabytes a second, by the least traffic that those cases
/// need.
double bandwidth_at(const Assignment& assignment, double speed);
/// `copy_speed` is the copy reference's speed, in the task's unit too.
Note bandwidth_note(const Assignment& assignment, double speed, double copy_speed);

/// Finds the kernel whose mangled name starts with `kernel`. Returns the instructions of its
/// innermost loop with the most square roots and powers, or of the whole kernel if no loop has any.
/// They are views into `ptx`.
std::vector<std::string_view> hot_loop(std::string_view ptx, std::string_view kernel);

} // namespace espgrade
