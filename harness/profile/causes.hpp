// What can make code slow, and the words for it. The advice names a technique, and never a task's
// solution.
#pragma once

#include "leaderboard/records/named_enum.hpp"

#include <cstdint>

namespace espgrade {

enum class SlowCause : std::uint8_t {
    few_blocks,
    small_blocks,
    low_occupancy,
    idle_threads,
    uncoalesced,
    bank_conflicts,
    contended_atomics,
    atomics,
    pow_in_loop,
    double_precision,
    local_memory,
    division,
    barrier,
    repeated_loads,
    one_point_a_thread,
    allocation_or_copy,
    many_launches,
    host_work,
    idle_cores,
    not_vectorised,
    // Every kernel spends time on the rest, so they draw no advice.
    global_memory,
    shared_memory,
    special_functions,
    arithmetic,
};

template <>
inline constexpr std::array enum_names<SlowCause>{
    "few_blocks",    "small_blocks",     "low_occupancy",      "idle_threads",
    "uncoalesced",   "bank_conflicts",   "contended_atomics",  "atomics",
    "pow_in_loop",   "double_precision", "local_memory",       "division",
    "barrier",       "repeated_loads",   "one_point_a_thread", "allocation_or_copy",
    "many_launches", "host_work",        "idle_cores",         "not_vectorised",
    "global_memory", "shared_memory",    "special_functions",  "arithmetic"};

struct SlowCauseWords {
    const char* title;
    const char* action = ""; ///< What to try. Empty for a cause that draws no advice.
};

SlowCauseWords words_for(SlowCause cause);

} // namespace espgrade
