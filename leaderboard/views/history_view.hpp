#pragma once

#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

/// Every submission of the row's student, with every result that it has had.
std::string history_text(const History& history, const Standing& row);

} // namespace espgrade
