#pragma once

#include "reference/random.hpp"

#include <string>

namespace espgrade::test {

/// With a few bytes changed, added, removed or repeated.
std::string damaged(std::string bytes, Random& random);

/// `usual`, unless ESPGRADE_FUZZ_ROUNDS asks for another number.
int fuzz_rounds(int usual);

} // namespace espgrade::test
