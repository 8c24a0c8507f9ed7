// Decides how many calls are timed together, as one burst. A call that is long enough is a burst by
// itself.
#pragma once

#include "harness/support/clock.hpp"

#include <cstddef>

namespace espgrade {

/// How many problems of one timed case fit into memory. Each call needs its own, as no process may
/// meet a problem twice.
struct BurstRoom {
    int problems = 0;
    int longest = 1; ///< The most calls in one burst; a power of two.
};

BurstRoom burst_room(std::size_t problems);

/// The bursts of one case in one process. They start with one call, and grow until they last
/// `shortest`. Code that is slow at first and then fast thus cannot keep its bursts short. Before
/// the first longer burst, a few calls are made alone, where none can overlap another.
class BurstSchedule {
public:
    BurstSchedule(Seconds shortest, int longest) : shortest_(shortest), longest_(longest) {}

    /// The number of calls in the next burst.
    [[nodiscard]] int length() const { return single_calls_ < calls_alone ? 1 : planned_length_; }
    [[nodiscard]] int planned_length() const { return planned_length_; }
    /// Notes that a burst of length() took `time`. Returns true if that counts as a sample, and
    /// otherwise plans a longer burst.
    bool accepts(Seconds time);
    /// The quickest of the calls that were made alone. It is 0 if every call was long enough to be
    /// a sample.
    [[nodiscard]] Seconds fastest_alone() const { return fastest_alone_; }

    /// How many problems a warm-up and so many samples need, if bursts grow no longer than
    /// `length`.
    static int problems_for(int samples, int length) {
        return (samples + 1) * length + (length > 1 ? calls_alone - 1 : 0);
    }

private:
    static constexpr int calls_alone = 3;

    Seconds shortest_;
    int longest_;
    int planned_length_ = 1;
    int single_calls_ = 0;
    Seconds fastest_alone_{0};
};

} // namespace espgrade
