// Turns the samples of a kernel's warps into the cost of each line, and its cause.
#pragma once

#include "harness/profile/evidence.hpp"

namespace espgrade {

/// The costly kind of work that an instruction of PTX belongs to, if any. An exponential counts as
/// a part of a power only if `has_powers`.
std::optional<SlowCause> cause_of_ptx(const Instruction& instruction, bool has_powers);
bool names_powers(const Sources& sources);

/// The largest first. Empty unless the kernel has counters and machine code.
std::vector<LineCost> line_costs(const KernelEvidence& kernel, const SpeedEvidence& evidence);

} // namespace espgrade
