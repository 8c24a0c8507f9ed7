#pragma once

#include "leaderboard/store/store.hpp"

namespace espgrade {

/// What an instructor should look at, by student. It changes no points.
/// With `only_student`, only the flags of that student are complete.
std::map<std::string, std::vector<Note>> review_flags(Store& store, const History& history,
                                                      const std::string& only_student = "");

} // namespace espgrade
