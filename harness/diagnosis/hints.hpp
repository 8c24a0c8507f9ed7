// Why code is slow, from what was compiled and launched. A hint names a cost, never a solution.
#pragma once

#include "harness/build/workshop.hpp"
#include "harness/worker/call_record.hpp"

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

} // namespace espgrade
