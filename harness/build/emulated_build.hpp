#pragma once

#include "harness/build/workshop.hpp"

namespace espgrade {

/// Compiles CUDA with g++, against the emulator.
Ending run_emulating_compiler(const Workshop& workshop);

/// The same, with any failure explained. A fault is a compile_error only where it is plainly
/// the student's, and otherwise needs_gpu.
Build build_emulated(const Workshop& workshop);

/// For a file that nvcc accepts, any fault is the emulator's.
Fault beyond_the_emulator(Fault fault);

} // namespace espgrade
