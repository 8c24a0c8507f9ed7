// Why code is slow, from what was compiled and launched. A hint names a cost, never a solution.
#pragma once

#include "harness/compile/platform.hpp"
#include "harness/run/worker/call_record.hpp"
#include <string_view>
#include <vector>

namespace espgrade {

/// What was seen of one timed call.
struct TimedCall {
    Grid grid;
    CallRecord record;
    Seconds duration{};
};

/// At most three, the likely costliest first.
std::vector<Note> gpu_hints(const Module& module, const TimedCall& call, int multiprocessors);
std::vector<Note> cpu_hints(const TimedCall& call, int cores);

/// Where a speed stands among the lecture's steps.
Note lecture_note(double gevals_per_second);

/// The instructions of the innermost loop that takes most roots, in the kernel whose mangled name
/// starts with `kernel`; of the whole kernel, if no loop takes one. They are views into `ptx`.
std::vector<std::string_view> hot_loop(std::string_view ptx, std::string_view kernel);

} // namespace espgrade
