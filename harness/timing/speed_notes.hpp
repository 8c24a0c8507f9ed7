// Notes on where a speed stands. Why code is slow is the business of harness/profile.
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

/// For code whose allocations were not charged.
Note allocation_note(std::size_t allocations);

/// Where a speed stands among the lecture's steps, if the task has any.
std::optional<Note> lecture_note(const Task& task, double speed);

/// Converts a speed on the timed cases to gigabytes a second, by the least traffic that those cases
/// need.
double bandwidth_at(const Assignment& assignment, double speed);
/// `copy_speed` is the copy reference's speed, in the task's unit too.
Note bandwidth_note(const Assignment& assignment, double speed, double copy_speed);

} // namespace espgrade
