#pragma once

#include "harness/sandbox/sandbox.hpp"
#include "leaderboard/records/verdict.hpp"

namespace espgrade::test {

/// Grades files that look for espgrade's references while they compile and while they run, and
/// expects that they find none. Skips if the machine lacks the protection.
void expect_references_out_of_reach(Target target, Protection protection);

} // namespace espgrade::test
