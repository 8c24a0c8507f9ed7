// The whole class: as a table, as data, and as a list of changes.
#pragma once

#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

std::string standings_table(const Standings& standings);
std::string standings_csv(const Standings& standings);
std::string standings_json(const Standings& standings);

/// Whose points differ between two standings of one class, and why.
std::string point_changes(const Standings& before, const Standings& after);
/// The same, but it says so if nothing changes.
std::string changes_text(const Standings& before, const Standings& after);

} // namespace espgrade
