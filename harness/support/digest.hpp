#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace espgrade {

/// 32 hex digits of BLAKE2b. The parts are kept apart, so ("ab", "c") differs from ("a", "bc").
std::string digest_of(const std::vector<std::string>& parts);

/// 64 hex digits: what sha256sum gives for the parts, one after the other.
std::string sha256_of(const std::vector<std::string_view>& parts);

/// A seed that reveals nothing of the parts.
std::uint64_t seed_from(const std::vector<std::string>& parts);

/// A seed that nobody can predict.
std::uint64_t fresh_seed();

/// 48 hex digits that nobody can predict.
std::string fresh_secret();

/// Its duration does not tell where they differ.
bool is_same_secret(std::string_view first, std::string_view second);

} // namespace espgrade
