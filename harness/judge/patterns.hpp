// Common ways for an output to be wrong, which need no knowledge of the task.
#pragma once

#include "harness/judge/outcome.hpp"

namespace espgrade {

/// The first pattern that every element of the wrong output fits.
std::optional<Note> pattern_of(const WrongAnswer& wrong);

} // namespace espgrade
