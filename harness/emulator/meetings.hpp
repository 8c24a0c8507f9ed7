// When waiting threads may go on, and with what. A thread that has exited is waited for by nobody.
#pragma once

#include "harness/emulator/threads.hpp"

namespace espgrade::emulator {

/// Whether any lane of the warp can still come.
enum class Others : std::uint8_t { running, stopped };

/// Answers a warp's shuffles and votes. True if any lane may go on.
bool release_lanes(std::span<Thread> lanes, Others others);

/// For a block in which no thread can run. False if all have exited.
bool release_barrier(std::span<Thread> threads);

} // namespace espgrade::emulator
