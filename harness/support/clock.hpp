#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>

namespace espgrade {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline Clock::time_point after(Seconds span) {
    return Clock::now() + std::chrono::duration_cast<Clock::duration>(span);
}

inline std::int64_t unix_now() { return std::time(nullptr); }

} // namespace espgrade
