// Turns the buffers of one call, of any number and type, into the keeper's stretches.
#pragma once

#include "harness/run/keeper/stretch.hpp"
#include "harness/run/worker/protocol.hpp"
#include "harness/task/problem.hpp"

#include <functional>

namespace espgrade {

/// One call's part of BurstLists, with offsets from the start of its slot.
struct SlotPlan {
    std::vector<MemoryRange> blanks;
    std::vector<MemoryRange> inputs;
    std::vector<MemoryRange> outputs;
    std::vector<MemoryRange> surroundings;
};

/// Copies data to the keeper's own memory, and gives its address there.
using StoreInKeeper = std::function<const void*(std::span<const std::byte>)>;

/// All of the slot that is not a buffer of `layout` becomes a guard band.
SlotPlan plan_slot(const Problem& problem, const Layout& layout, const StoreInKeeper& store);

/// The same contents, in a slot that no call is given, and that has to stay as it is.
SlotPlan as_decoy(SlotPlan plan);

} // namespace espgrade
