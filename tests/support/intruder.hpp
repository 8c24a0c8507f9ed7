#pragma once

#include "harness/sandbox/sandbox.hpp"
#include "leaderboard/records/verdict.hpp"

namespace espgrade::test {

enum class User : std::uint8_t { own, nobody };

/// Grades a submission that reaches for canary files, loopback listeners and a process, all set up
/// here, and expects it to get none of them. Skips where the sandbox or the user cannot be had.
void expect_containment(Target target, Protection protection, User user);

} // namespace espgrade::test
