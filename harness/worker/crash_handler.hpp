#pragma once

#include "harness/worker/buffers.hpp"

namespace espgrade {

/// On a fatal signal, tells the harness where in `module` it came from, and whether the host had
/// touched the device's memory. The signal then ends the process as it would have.
void report_crashes(const Buffers& buffers, const char* module);

} // namespace espgrade
