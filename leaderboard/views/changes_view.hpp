#pragma once

#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

/// Whose points differ between two standings of one class, and why.
std::string changes_text(const Standings& before, const Standings& after);

} // namespace espgrade
