// Describes one call's slot of the arena as ranges of memory, which the keeper fills and checks.
#pragma once

#include "harness/run/keeper/memory_range.hpp"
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
    std::vector<MemoryRange> mirrored;
};

/// Copies data to the keeper's private memory, and returns its address there.
using StoreInKeeper = std::function<const void*(std::span<const std::byte>)>;

/// All of the slot that is not a buffer of `layout` becomes a guard band.
SlotPlan plan_slot(const Problem& problem, const Layout& layout, const StoreInKeeper& store);

/// The plan for a decoy: a slot with the same contents, which no call gets and none may change.
SlotPlan as_decoy(SlotPlan plan);

} // namespace espgrade
