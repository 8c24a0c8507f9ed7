#pragma once

#include "harness/build/workshop.hpp"

namespace espgrade {

/// Compiles CUDA with g++, against the emulator. A fault is a compile_error only where it is
/// plainly the student's, and otherwise needs_gpu.
Build build_emulated(const Workshop& workshop);

/// For a file that nvcc accepts, any fault is the emulator's.
Fault beyond_the_emulator(Fault fault);

} // namespace espgrade
