#pragma once

#include "leaderboard/records/result.hpp"

namespace espgrade {

/// Equal for sources that differ only in comments and spacing, and empty if there are none. The
/// digests are stored, so this must not change between releases.
std::string code_digest(const Sources& sources);

} // namespace espgrade
