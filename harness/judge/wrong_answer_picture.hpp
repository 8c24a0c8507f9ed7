// Cuts the picture of a wrong answer out of its output.
#pragma once

#include "harness/judge/outcome.hpp"

namespace espgrade {

/// The side of the square that worst_slice() gives. It is 0 for an output of one dimension, and if
/// the task's checker has found the fault.
std::size_t slice_side(const WrongAnswer& wrong);

/// A large output gives only the part around its worst element. An output that is an image is
/// shown in its own colours.
Slice worst_slice(const Task& task, const WrongAnswer& wrong);

} // namespace espgrade
