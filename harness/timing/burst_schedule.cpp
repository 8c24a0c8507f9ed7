#include "harness/timing/burst_schedule.hpp"

#include "harness/run/worker/burst_signals.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace espgrade {

BurstRoom burst_room(std::size_t problems) {
    BurstRoom room{
        static_cast<int>(std::min<std::size_t>(problems, std::numeric_limits<int>::max()))};
    while (room.longest < most_burst_calls &&
           BurstSchedule::problems_for(1, 2 * room.longest) <= room.problems) {
        room.longest *= 2;
    }
    return room;
}

bool BurstSchedule::accepts(Seconds time) {
    const int calls = length();
    if (calls == planned_length_ && (time >= shortest_ || calls >= longest_)) {
        return true;
    }
    if (calls == 1) {
        fastest_alone_ = single_calls_++ == 0 ? time : std::min(fastest_alone_, time);
    }
    // Plan with a margin, so that the next burst does not fall short by chance.
    constexpr double margin = 1.2;
    const double wanted = std::min<double>(std::ceil(margin * shortest_ / time * calls), longest_);
    planned_length_ =
        std::max(planned_length_, static_cast<int>(std::bit_ceil(static_cast<unsigned>(wanted))));
    return false;
}

} // namespace espgrade
