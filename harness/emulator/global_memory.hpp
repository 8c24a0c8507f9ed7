// Threads that race in global memory would get a right answer by running one at a time. So a read
// is shown the value from before any write that is not ordered ahead of it, as it would be if the
// threads ran at once. `grid[i] += x` from two threads then loses an update, as on a GPU.
#pragma once

#include "harness/emulator/access.hpp"

namespace espgrade::emulator {

void track_global(const Access& access, Buffer& buffer);

/// Puts back what the last read was not shown.
void settle_global_read();

} // namespace espgrade::emulator
