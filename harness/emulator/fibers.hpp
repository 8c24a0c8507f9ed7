// A stack for each thread of a block, and the switches between them.
#pragma once

#include <cstddef>
#include <vector>

namespace espgrade::emulator {

constexpr unsigned most_block_threads = 1024;

/// Runs this fiber until it leaves. A new one starts in `serve`, which must never return.
void enter_fiber(unsigned index, void (*serve)());
/// Called by a fiber, and returns when that is entered again.
void leave_fiber();

/// The used part of a fiber's stack. All blocks share the stacks, so one that waits for the others
/// has to take its own along.
using SavedFiber = std::vector<std::byte>;

/// Leaves a new fiber in its place.
SavedFiber take_fiber(unsigned index);
void put_back_fiber(unsigned index, const SavedFiber& saved);

bool is_on_fiber_stack(const void* address);

} // namespace espgrade::emulator
