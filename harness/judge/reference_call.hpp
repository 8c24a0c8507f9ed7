// A reference runs as a submission does, but its failure is the machine's.
#pragma once

#include "harness/run/session.hpp"
#include "reference/question.hpp"

namespace espgrade {

/// Throws a MachineError if the call does not come through.
Call call_reference(Session& session, const Problem& problem);

/// The same, and also if the map is wrong.
Call call_reference(Session& session, const Question& question);

/// The yardstick of the platform's target.
Module yardstick_module(const Platform& platform);

} // namespace espgrade
