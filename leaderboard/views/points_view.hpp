// How points come about, in words.
#pragma once

#include "leaderboard/rubric/standings.hpp"

#include <string>

namespace espgrade {

/// The speed, its share of the yardstick, what that earns and what would earn all.
std::string explain_efficiency(Speed speed, double yardstick_speed, const Rubric& rubric);

/// A line for each part of one student's points.
std::string explain_points(const Standing& row, const Standings& standings, const Rubric& rubric);

} // namespace espgrade
