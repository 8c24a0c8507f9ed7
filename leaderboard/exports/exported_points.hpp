// The one number for each student that goes to a course system.
#pragma once

#include "leaderboard/rubric/course_totals.hpp"
#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

/// What is exported: one of the rubric's parts, or one of three sums.
struct ExportPart {
    static const ExportPart project; ///< All parts but the bonus.
    static const ExportPart total;   ///< All parts.
    static const ExportPart final;   ///< The points that decide the grade.

    std::string_view name;

    bool operator==(const ExportPart&) const = default;
};
inline constexpr ExportPart ExportPart::project{"project"};
inline constexpr ExportPart ExportPart::total{"total"};
inline constexpr ExportPart ExportPart::final{"final"};

constexpr std::string_view name_of(ExportPart part) { return part.name; }

struct ExportedPoints {
    ExportPart part = ExportPart::final;
    /// By student. Points that are provisional or unknown are not among them.
    std::map<std::string, double> points{};
    std::vector<std::string> warnings{};
};

/// A student who has failed gets no bonus in any export.
ExportedPoints exported_points(const Standings& standings, const Rubric& rubric, ExportPart part);

/// The points that decide the grade, over all assignments.
ExportedPoints exported_points(const CourseTotals& totals);

/// One student's exported points, but also while their points are only unsteady or not yet due.
std::optional<double> points_so_far(Standing row, ExportPart part);

std::string points_csv(const Standings& standings, const ExportedPoints& exported);
std::string points_json(const Standings& standings, const ExportedPoints& exported);

/// With a column for each assignment.
std::string points_csv(const CourseTotals& totals);
std::string points_json(const CourseTotals& totals);

/// One student's results.json. Gradescope asks after every hand-in, so it gets the points so far.
std::string gradescope_results(const Standing& row, const Standings& standings,
                               const Rubric& rubric, ExportPart exported, const Result& result);

} // namespace espgrade
