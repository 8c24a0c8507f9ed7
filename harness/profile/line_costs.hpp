// Turns the samples of a kernel's warps into the cost of each line, and its cause.
#pragma once

#include "harness/profile/evidence.hpp"
#include <set>

namespace espgrade {

/// The lines that name pow or powf.
std::set<Place> lines_with_powers(const SpeedEvidence& evidence);

/// The costly kind of work that an instruction of PTX belongs to, if any.
std::optional<SlowCause> cause_of_ptx(const Instruction& instruction,
                                      const std::set<Place>& powers);

/// The largest first. Empty unless the kernel has counters and machine code.
std::vector<LineCost> line_costs(const KernelEvidence& kernel, const SpeedEvidence& evidence);

} // namespace espgrade
