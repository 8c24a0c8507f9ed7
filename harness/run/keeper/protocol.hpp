// The messages between the harness and the keeper. The keeper replies once when it has started, and
// once to each command. Large data travels in the staging region, which is shared memory that no
// worker can see.
#pragma once

#include "harness/run/keeper/memory_range.hpp"
#include "harness/run/worker/burst_signals.hpp"
#include "harness/run/worker/call_record.hpp"
#include "harness/support/descriptor.hpp"

namespace espgrade {

// The keeper has its channel under the same number as a worker.
constexpr int staging_descriptor = 5;
constexpr int signals_descriptor = 6;

enum class KeeperTask : std::uint8_t {
    allocate, ///< Takes `bytes` of private memory. The reply has the address.
    store,    ///< Copies `bytes` from the staging region to `address`.
    /// Makes a zeroed arena of at least `bytes`. The reply has its size. If the card needs a part
    /// in the host's memory, its descriptor is attached.
    new_arena,
    burst,        ///< Times a burst. The ranges of `lists` are in the staging region.
    fetch,        ///< Copies `bytes` at `offset` of the arena to the staging region.
    fetch_mirror, ///< The same from the arena's mirror.
};

/// How a burst's inputs are written. A worker could start on those in the host's memory as they
/// arrive.
enum class Filling : std::uint8_t {
    timed,        ///< The clock runs meanwhile.
    while_paused, ///< The worker's threads are stopped, and the clock starts afterwards.
    on_card,      ///< All inputs lie on the card, which the keeper's kernel holds meanwhile.
};

struct KeeperCommand {
    KeeperTask task = KeeperTask::allocate;
    std::uint64_t bytes = 0;
    std::uint64_t offset = 0;
    std::byte* address = nullptr;
    BurstLists lists{};
    SlotOrder slots{};
    std::uint64_t seed = 0; ///< For the spot checks.
    Filling filling = Filling::timed;
    bool wants_mirror = false; ///< For a new arena.
};

/// The memory in which a worker finds the buffers of its timed calls.
struct SharedArena {
    Descriptor descriptor;
    std::size_t bytes = 0;
};

struct BurstReading {
    /// Includes the switch to the worker's context and back, which the harness subtracts.
    double seconds = 0;
    WrongElements wrong{};
    ReturnedValues returned{};
};

struct KeeperReply {
    FixedText<200> failure{}; ///< Why the keeper ends. Empty if all is well.
    std::uint64_t bytes = 0;  ///< In the first reply, the card's free memory.
    std::byte* address = nullptr;
    BurstReading reading{};
};

} // namespace espgrade
