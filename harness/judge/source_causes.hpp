// Causes that need the submission's source, and not only what it did.
#pragma once

#include "harness/judge/outcome.hpp"

namespace espgrade {

/// Adds a redefined macro or an uninitialised variable to the fault, and names an overrun array.
/// It may compile the source again, and run it on the failing case.
void add_source_causes(const JudgeContext& context, const Sources& sources, const Module& module,
                       Fault& fault);

} // namespace espgrade
