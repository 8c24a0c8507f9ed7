#pragma once

#include "leaderboard/store/store.hpp"

namespace espgrade {

/// What an instructor should look at, by student. It changes no points.
std::map<std::string, std::vector<Note>> review_flags(Store& store, const History& history);

} // namespace espgrade
