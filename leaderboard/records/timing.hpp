#pragma once

#include "leaderboard/records/named_enum.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace espgrade {

/// Whose clock has taken a time, and by which method. Speeds of two kinds do not compare.
enum class ClockKind : std::uint8_t {
    host,            ///< On a GPU, it includes the upload.
    card_as_written, ///< Waits, streams and allocations are charged in full, as release 1.0 did.
    card,
};
/// As the database has them.
template <> inline constexpr std::array enum_names<ClockKind>{"host", "card", "card-2"};

/// "host" or "card", whatever the method.
inline std::string_view owner_of(ClockKind clock) {
    return clock == ClockKind::host ? "host" : "card";
}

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

/// The evaluations of all cases over the sum of their mean times, with outliers clipped. There
/// has to be a sample.
Speed speed_of(const Timing& all_samples);

/// As a share of the speed, by the calls or by the processes, whichever is more. A case with one
/// call adds nothing. There has to be a sample.
double standard_error_of(const Timing& all_samples);

/// The time of one call of a timed case.
struct CaseTime {
    std::string name;
    double work = 0; ///< Divided by the seconds, it gives the speed.
    double seconds = 0;
    double yardstick_seconds = 0; ///< 0 if it is not known.
};

/// One for each case of the timing. They leave out the same outliers as speed_of does.
std::vector<CaseTime> times_by_case(const Timing& all_samples);

/// `values` is not empty.
double median(std::vector<double> values);

} // namespace espgrade
