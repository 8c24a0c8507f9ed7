// Which earlier accesses are sure to come before the running thread's. Threads run one at a time,
// but only a barrier or a launch makes that order one that a GPU keeps too.
#pragma once

#include <array>
#include <cstdint>

namespace espgrade::emulator {

constexpr unsigned warp_size = 32;

/// When an access was made, and by which thread of its block. Time 0 is never.
struct Stamp {
    std::uint32_t time = 0;
    std::uint16_t thread = 0;
};

constexpr Stamp before_all_launches{1};

enum class Relation : std::uint8_t { ordered, same_warp, other_warp, other_block };

/// Times are counts of the events that order accesses.
struct Ordering {
    std::uint32_t time = before_all_launches.time;
    std::uint16_t thread = 0;
    std::uint32_t launch_start = 0;
    std::uint32_t last_fence = 0;
    std::uint32_t block_start = 0;
    std::uint32_t last_barrier = 0;
    std::array<std::uint32_t, warp_size> last_warp_sync{};

    [[nodiscard]] Stamp now() const { return {time, thread}; }

    [[nodiscard]] Relation relation_to(Stamp earlier) const {
        if (earlier.time < block_start) {
            return earlier.time < launch_start ? Relation::ordered : Relation::other_block;
        }
        if (earlier.thread == thread || earlier.time < last_barrier) {
            return Relation::ordered;
        }
        if (earlier.thread / warp_size != thread / warp_size) {
            return Relation::other_warp;
        }
        return earlier.time < last_warp_sync[thread / warp_size] ? Relation::ordered
                                                                 : Relation::same_warp;
    }
};

inline Ordering ordering;

} // namespace espgrade::emulator
