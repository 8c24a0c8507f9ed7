// Whose fault it is when g++ cannot build a file for the emulator.
#pragma once

#include "harness/compile/module.hpp"
#include "harness/sandbox/sandbox.hpp"

namespace espgrade {

/// A compile_error only where the fault is plainly the student's, and otherwise needs_gpu.
Fault explain_emulated_failure(const ExitStatus& exit_status, const Sources& sources,
                               const Assignment& assignment);

/// For a file that nvcc accepts, any fault is the emulator's.
Fault beyond_the_emulator(Fault fault);

/// Whether nvcc may know this name without an #include, or from one that the emulator imitates.
bool may_be_cudas(std::string_view name);

/// Whether the code can differ between the host's and the device's pass of nvcc.
bool depends_on_architecture(const Sources& sources);
/// Whether it asks which pass it is in, and not just how new the card is.
bool has_branch_for_host(const Sources& sources);

} // namespace espgrade
