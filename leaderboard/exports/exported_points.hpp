// The one number for each student that goes to a course system.
#pragma once

#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

enum class ExportPart : std::uint8_t { working, efficient, project, bonus, final };
template <>
inline constexpr std::array enum_names<ExportPart>{"working", "efficient", "project", "bonus",
                                                   "final"};

struct ExportedPoints {
    ExportPart part = ExportPart::final;
    /// By student. Points that are provisional or unknown are not among them.
    std::map<std::string, double> points{};
    std::vector<std::string> warnings{};
};

/// `project` is the working and the efficiency points. A student who has failed gets no bonus in
/// any export.
ExportedPoints exported_points(const Standings& standings, const Rubric& rubric, ExportPart part);

/// One student's exported points, but also while their points are only unsteady or not yet due.
std::optional<double> points_so_far(Standing row, ExportPart part);

std::string points_csv(const Standings& standings, const ExportedPoints& exported);
std::string points_json(const Standings& standings, const ExportedPoints& exported);

/// One student's results.json. Gradescope asks after every hand-in, so it gets the points so far.
std::string gradescope_results(const Standing& row, const Standings& standings,
                               const Rubric& rubric, ExportPart exported, const Result& result);

} // namespace espgrade
