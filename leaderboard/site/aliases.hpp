#pragma once

#include "leaderboard/site/site.hpp"

#include <functional>

namespace espgrade {

/// Each student's pseudonym and private page. They are drawn from `draw`, which has to be
/// unpredictable, and are then stored, so they never change and say nothing of the student.
std::map<std::string, Alias> assign_aliases(Store& store, const Roster& roster,
                                            const Standings& standings,
                                            const std::function<std::uint64_t()>& draw);

/// Below the site's folder.
std::string private_path(const Alias& alias);

/// Tells a student how they appear in public.
std::string whereabouts(const Standing& row, const Site& site);

/// For a mail merge.
std::string addresses_csv(const Site& site);

} // namespace espgrade
