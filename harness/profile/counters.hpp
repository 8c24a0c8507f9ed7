// What the card's hardware counters say of a kernel, as Nsight Compute's `ncu` collects them.
#pragma once

#include "harness/support/text.hpp"

#include <cstdint>
#include <map>

namespace espgrade {

/// The card looks at its warps at intervals. These count what the warps at one instruction were
/// doing.
struct WarpSamples {
    double issued = 0;
    double awaiting_global = 0; ///< A result from global, local or texture memory.
    double awaiting_shared = 0; ///< A result from shared memory, or of a special function.
    double awaiting_stores = 0; ///< The warp has ended, but its stores have not.
    double at_barrier = 0;
    double otherwise_stalled = 0;
};

/// Of one launch. The loads are shares of what the whole card can do.
struct Counters {
    double seconds = 0;
    double memory_load = 0;
    double l2_load = 0;
    double l1_load = 0;     ///< Shared memory is part of it.
    double issue_load = 0;  ///< The share of the cycles in which an instruction started.
    double single_load = 0; ///< Of the busier one of the units for floats and for integers.
    double double_load = 0;
    double tensor_load = 0;
    double special_load = 0;
    double occupancy = 0; ///< The share of the card's places for warps that were taken, on average.
    double active_lanes = 0; ///< Of a warp's 32, on average.
    double memory_bytes = 0;
    double peak_bandwidth = 0; ///< In bytes a second.
    /// By the instruction's index in the kernel's machine code.
    std::map<std::size_t, WarpSamples> samples{};

    [[nodiscard]] double arithmetic_load() const {
        return std::max({issue_load, single_load, double_load, tensor_load});
    }
};

/// The options that have ncu collect them, and print them as read_counters() expects.
Words counter_options();

/// By the kernels' mangled names, for the longest launch of each. The student's program could have
/// written `log`, so any text is accepted.
std::map<std::string, Counters> read_counters(std::string_view log);

/// Why ncu has given no counters, and what an administrator can do. It completes "..., as ".
std::string why_no_counters(std::string_view log);

} // namespace espgrade
