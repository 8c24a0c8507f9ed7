#pragma once

#include "leaderboard/exports/exported_points.hpp"

namespace espgrade {

/// One student's results.json. Gradescope asks after every hand-in, so it gets the points so far.
std::string gradescope_results(const Standing& row, const Standings& standings,
                               const Rubric& rubric, ExportPart exported, const Result& result);

} // namespace espgrade
