// Two ways to tell that sources are the same code.
#pragma once

#include "leaderboard/records/result.hpp"
#include <string>
#include <string_view>

namespace espgrade {

/// Equal for sources that differ only in comments and spacing, and empty if there are none. The
/// digests are stored, so this must not change between releases.
std::string code_digest(const Sources& sources);

/// Equal for sources that differ only in names, comments, spacing and includes.
std::string fingerprint_of(std::string_view source);

} // namespace espgrade
