// What the published site and the server both show of a class.
#pragma once

#include "harness/course/course.hpp"
#include "leaderboard/site/overview.hpp"

namespace espgrade {

/// It refers to `course` and `history`. Students who lack a pseudonym get one.
Site site_of(const Course& course, Store& store, const History& history, Standings standings,
             SiteOptions options);

ClassFindings findings_of(const Site& site, const fs::path& folder, const Course& course,
                          Store& store);

} // namespace espgrade
