// Common ways for an output to be wrong, which need no knowledge of the task.
#pragma once

#include "harness/judge/outcome.hpp"

namespace espgrade {

/// The first pattern that every element of the wrong output fits.
std::optional<Note> pattern_of(const WrongAnswer& wrong);

/// A pattern that all of them share, or else one that several of the largest have. They come
/// smallest first. If only sizes with a remainder are wrong, a wrong rim is not put down to its
/// rule.
std::optional<Note> pattern_of(std::span<const WrongAnswer> failures, bool depends_on_remainder);

} // namespace espgrade
