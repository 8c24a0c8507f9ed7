#pragma once

#include "leaderboard/records/named_enum.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace espgrade {

/// Whose clock has taken a time. The host's includes the upload, so their speeds do not compare.
enum class ClockKind : std::uint8_t { host, card };
template <> inline constexpr std::array enum_names<ClockKind>{"host", "card"};

/// One timed call, or the mean of a burst of calls.
struct Sample {
    std::string case_name;
    double evaluations = 0; ///< The call's work, of which 10⁹ a second make a speed of 1.
    int process = 0;
    double seconds = 0;
    int calls = 1;
    ClockKind clock = ClockKind::host;
    double switch_seconds = 0; ///< What was taken off the burst for switching the card's contexts.
};

/// All its samples have the same clock.
using Timing = std::vector<Sample>;

inline ClockKind clock_of(const Timing& timing) {
    return timing.empty() ? ClockKind::host : timing.front().clock;
}

struct Speed {
    double value = 0; ///< In the task's unit.
    /// Half the spread between the processes' speeds (the calls', if there was only one process),
    /// as a share of the speed. Processes with fewer calls count for less.
    double uncertainty = 0;
};

/// The evaluations of all cases over the sum of their mean times, with outliers clipped. `timing`
/// is not empty.
Speed speed_of(const Timing& timing);

/// How well the calls so far pin a speed down.
struct Scatter {
    /// As a share of the speed, by the calls or by the processes, whichever is more. A case with
    /// one call adds nothing.
    double standard_error = 0;
    int calls = 0;      ///< Of the case that has the fewest.
    double seconds = 0; ///< For one call or burst of every case.
};

/// `timing` is not empty.
Scatter scatter_of(const Timing& timing);

/// `values` is not empty.
double median(std::vector<double> values);

} // namespace espgrade
