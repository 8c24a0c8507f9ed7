// How points come about, in words.
#pragma once

#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

/// The speed, its share of the yardstick, what that earns and what would earn all.
std::string explain_efficiency(const RatedSpeed& rated, const Rubric& rubric);

/// Stands wherever a total is shown, as a total can look like a pass when it is none.
constexpr std::string_view bonus_caveat =
    "The bonus can improve a grade, but does not count towards passing.";

/// Stands wherever a page gives a speed against the yardstick's.
constexpr std::string_view speed_terms =
    "The yardstick is the course's own tuned solution, timed on the same machine. ± says how far a "
    "speed differs from one run to the next.";

struct PointsLine {
    std::string label;
    std::string points; ///< "12.5 of 25"
    std::string reason;
};

/// A line for each part of one student's points, and for the grade.
std::vector<PointsLine> explain_points(const Standing& row, const Standings& standings,
                                       const Rubric& rubric);
std::string points_text(const std::vector<PointsLine>& lines);

/// With one decimal, or a question mark.
std::string points_text(std::optional<double> points);

} // namespace espgrade
