#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace espgrade {

/// 32 hex digits of BLAKE2b. The parts are kept apart, so ("ab", "c") differs from ("a", "bc").
std::string digest_of(const std::vector<std::string>& parts);

/// A seed that reveals nothing of the parts.
std::uint64_t seed_from(const std::vector<std::string>& parts);

/// A seed that nobody can predict.
std::uint64_t fresh_seed();

} // namespace espgrade
