// Oclgrind, a simulated OpenCL device, in the sanitizer's part.
#pragma once

#include "harness/judge/sanitizer.hpp"

namespace espgrade {

/// The command to run a worker under.
Words oclgrind_command(const fs::path& program, SanitizerTool tool);
/// Further words for that command, with which it runs the kernel as it is written, but slowly.
inline Words oclgrind_without_optimiser() { return {"--build-options", "-cl-opt-disable"}; }

/// Leaves out the cases with too much work, and the added ones past a limit on their total.
std::vector<Case> affordable_for_oclgrind(std::vector<Case> cases);

/// `finished` says whether every call came through.
SanitizerReport read_oclgrind_log(const Module& module, SanitizerTool tool, std::string_view log,
                                  bool finished);

} // namespace espgrade
