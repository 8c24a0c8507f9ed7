#pragma once

#include "tests/support/program.hpp"

#include "harness/task/track.hpp"

namespace espgrade::test {

/// Grades tests/cheats/checker as a class of the task odd-values. Expects that each gets the
/// verdict that it states, that a slow set-up costs nothing, and that work from the set-up on is
/// charged.
void expect_checker_cheats_to_gain_nothing(Track track, bool uses_keeper);

} // namespace espgrade::test
