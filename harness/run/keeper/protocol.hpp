// What the harness and the keeper say to each other. Each command gets one reply, and so does the
// keeper's start. Whatever is large travels in a staging region, which no worker has.
#pragma once

#include "harness/run/keeper/stretch.hpp"
#include "harness/run/worker/burst_signals.hpp"
#include "harness/run/worker/call_record.hpp"
#include "harness/support/descriptor.hpp"

namespace espgrade {

// The keeper has its channel and the page of signals under the same numbers as a worker.
constexpr int staging_descriptor = 5;

enum class KeeperTask : std::uint8_t {
    allocate,  ///< `bytes` of its own memory. The reply has the address.
    store,     ///< Copies `bytes` from the staging region to `address`.
    new_arena, ///< Of at least `bytes`, all zero. The reply has its size and its descriptor.
    burst,     ///< The stretches of the `lists` follow each other in the staging region.
    fetch,     ///< Copies `bytes` at `offset` of the arena to the staging region.
};

struct KeeperCommand {
    KeeperTask task = KeeperTask::allocate;
    std::uint64_t bytes = 0;
    std::uint64_t offset = 0;
    std::byte* address = nullptr;
    BurstLists lists{};
    SlotOrder slots{};
    std::uint64_t seed = 0; ///< For the spot checks.
};

/// The memory in which a worker finds the buffers of its timed calls.
struct SharedArena {
    Descriptor descriptor;
    std::size_t bytes = 0;
};

struct BurstReading {
    /// With the switch to the worker's context and back, which the harness takes off.
    double seconds = 0;
    WrongElements wrong{};
    ReturnedValues returned{};
};

struct KeeperReply {
    FixedText<200> failure{}; ///< If it is not empty, the keeper ends.
    std::uint64_t bytes = 0;  ///< At the start, how much of the card's memory is free.
    std::byte* address = nullptr;
    BurstReading reading{};
};

} // namespace espgrade
