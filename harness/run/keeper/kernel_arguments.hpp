// What card_device.cpp hands to the kernels of kernels.cu, and gets back.
#pragma once

#include "harness/run/keeper/memory_range.hpp"

namespace espgrade {

/// One block runs on each multiprocessor.
constexpr unsigned keeper_block_threads = 1024;

/// When a kernel ran, in nanoseconds of the card's timer. CUDA's atomics need `unsigned long long`.
struct KernelTimes {
    unsigned long long start = ~0ULL;
    unsigned long long end = 0;
    unsigned long long interrupted = 0; ///< How long another context ran in between.
    unsigned finished_blocks = 0;
};

struct CardReadings {
    KernelTimes opening;
    KernelTimes closing;
    WrongElements wrong;
    unsigned opened_blocks = 0;
};

struct KernelArguments {
    Arena arena;
    BurstLists lists;
    std::uint64_t seed;
    /// Zeros, more than the L2 cache holds. Reading them evicts the inputs.
    const void* cache_filler;
    std::uint64_t cache_filler_bytes;
    CardReadings* readings;
    /// These two lie in the BurstSignals, in the host's memory.
    volatile std::uint32_t* go;
    const volatile std::uint64_t* returned;
    std::uint64_t* kept_returned; ///< A copy of `returned` on the card.
    unsigned returned_count;
    std::uint32_t* spot_words; ///< What the spots of the mirrored outputs held at first.
};

} // namespace espgrade
