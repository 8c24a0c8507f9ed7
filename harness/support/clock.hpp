#pragma once

#include "harness/support/errors.hpp"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <thread>

namespace espgrade {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline Clock::time_point after(Seconds span) {
    return Clock::now() + std::chrono::duration_cast<Clock::duration>(span);
}

/// Throws Interrupted as soon as the user asks to stop.
inline void wait_for(Seconds span) {
    for (const Clock::time_point end = after(span); Clock::now() < end;) {
        std::this_thread::sleep_until(std::min(end, after(Seconds(0.02))));
        throw_if_interrupted();
    }
}

inline std::int64_t unix_now() { return std::time(nullptr); }

inline std::int64_t unix_milliseconds() {
    using namespace std::chrono;
    return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

} // namespace espgrade
