// Waste that shows without a clock: in the emulator's accesses, and in the compiler's loops.
#pragma once

#include "harness/judge/outcome.hpp"
#include "harness/profile/evidence.hpp"

namespace espgrade {

/// `findings` are the emulator's, from a traced call of `build` with the case `traced`.
std::vector<Waste> access_wastes(const Platform& emulator, const Module& build, const Case& traced,
                                 const std::vector<Finding>& findings);

/// For a machine with a GPU: builds the sources for the emulator, and traces a small case there.
/// Empty if the emulator cannot run them.
std::optional<std::vector<Waste>> trace_on_emulator(const JudgeContext& context,
                                                    const Sources& sources);

/// The innermost loops that g++ has not vectorised, from Backend::loop_report(). Empty if there are
/// none.
std::optional<Waste> scalar_loops(const SpeedEvidence& evidence, std::string_view report);

} // namespace espgrade
