// Turns the buffers of one call, of any number and type, into the keeper's stretches.
#pragma once

#include "harness/run/keeper/stretch.hpp"

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace espgrade {

/// What a buffer has to hold after the call.
enum class Afterwards : std::uint8_t {
    unchanged,
    anything,
    expected_bytes,
    expected_floats,  ///< `expected` has the lowest and the highest for each.
    expected_doubles, ///< Likewise.
};

struct KeptBuffer {
    std::size_t offset = 0; ///< In the slot; a multiple of 8.
    std::size_t bytes = 0;
    std::span<const std::byte> input{};
    std::uint32_t blank_word = 0; ///< Fills a buffer that has no input: zero, or rubbish.
    Afterwards afterwards = Afterwards::unchanged;
    std::span<const std::byte> expected{};
};

/// One call's part of BurstLists, with offsets from the start of its slot.
struct SlotPlan {
    std::vector<MemoryRange> blanks;
    std::vector<MemoryRange> inputs;
    std::vector<MemoryRange> outputs;
    std::vector<MemoryRange> surroundings;
};

/// Copies data to the keeper's own memory, and gives its address there.
using StoreInKeeper = std::function<const void*(std::span<const std::byte>)>;

/// `buffers` are in the order of their offsets. All else up to `end` is a guard band.
SlotPlan plan_slot(std::span<const KeptBuffer> buffers, std::size_t end,
                   const StoreInKeeper& store);

/// The same contents, in a slot that no call is given, and that has to stay as it is.
SlotPlan as_decoy(SlotPlan plan);

} // namespace espgrade
