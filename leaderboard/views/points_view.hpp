// How points come about, in words.
#pragma once

#include "leaderboard/rubric/standings.hpp"

#include <string>

namespace espgrade {

/// The speed, its share of the yardstick, what that earns and what would earn all.
std::string explain_efficiency(Speed speed, const Venue& venue, const Rubric& rubric);

struct PointsLine {
    std::string label;
    std::string points; ///< "12.5 of 25"
    std::string reason;
};

/// A line for each part of one student's points, and for the grade.
std::vector<PointsLine> explain_points(const Standing& row, const Standings& standings,
                                       const Rubric& rubric);
std::string points_text(const std::vector<PointsLine>& lines);

/// For each override that the student has outgrown since it was made.
std::vector<std::string> outgrown_overrides(const Standings& standings);

/// With one decimal, or a question mark.
std::string points_text(std::optional<double> points);

} // namespace espgrade
