#pragma once

#include "leaderboard/site/site.hpp"

namespace espgrade {

/// What anyone may see, by its path below the site's folder.
std::map<std::string, std::string> public_files(const Site& site);

/// For the next publication to show movement against.
PublishedRanks published_ranks(const Site& site);

} // namespace espgrade
