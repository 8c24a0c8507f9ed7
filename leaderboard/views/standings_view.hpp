#pragma once

#include "leaderboard/rubric/standings.hpp"

#include <string>

namespace espgrade {

std::string standings_table(const Standings& standings);
std::string standings_csv(const Standings& standings);
std::string standings_json(const Standings& standings);

} // namespace espgrade
