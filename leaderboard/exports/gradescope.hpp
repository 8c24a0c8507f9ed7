#pragma once

#include "leaderboard/exports/exported_points.hpp"

namespace espgrade {

/// One student's results.json. It has no score while `exported` has none for them.
std::string gradescope_results(const Standing& row, const Standings& standings,
                               const Rubric& rubric, const ExportedPoints& exported,
                               const Result& result);

} // namespace espgrade
