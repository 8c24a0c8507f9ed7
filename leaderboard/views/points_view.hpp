// How points come about, in words.
#pragma once

#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

/// The speed, and its share of the yardstick's.
std::string explain_speed(const RatedSpeed& rated, std::string_view unit);
/// The same for a part, with what that earns and what would earn all.
std::string explain_speed_points(const Part& part, const RatedSpeed& whole, std::string_view unit);

/// "Right on 4 of 5 cases; it fails c."
std::string explain_cases(const Part& part, const CaseTally& tally);

/// Stands wherever a total is shown, as a total can look like a pass when it is none. Empty if none
/// of the parts is a contest.
std::string bonus_caveat(std::span<const Part> parts);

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
/// The lines for the exam, the total and the grade, as far as the course has them.
std::vector<PointsLine> explain_outcome(const StudentOutcome& row, PointsLine total,
                                        const GradeRules& rules, bool has_bonus);
/// " Provisional: ..." for each.
std::string explain_doubts(const std::set<Doubt>& doubts);

std::string points_text(const std::vector<PointsLine>& lines);
/// "12.5 of 25"
std::string out_of(std::optional<double> points, double most);

/// With one decimal, or a question mark.
std::string points_text(std::optional<double> points);

} // namespace espgrade
