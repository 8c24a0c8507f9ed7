// Races in shared memory, weighed as compute-sanitizer weighs them: between warps they are faults,
// within a warp they are warnings, and a write that changes nothing races with nothing.
#pragma once

#include "harness/emulator/access.hpp"

namespace espgrade::emulator {

void track_shared(const Access& access, Buffer& buffer);

/// Reports the last write if it raced, now that its value is known.
void settle_shared_write();

/// The size of the other shared arrays that the running kernel has used.
std::size_t shared_bytes_beside(const Buffer& buffer);

} // namespace espgrade::emulator
