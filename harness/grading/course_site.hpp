// What the published site and the server both show of a class.
#pragma once

#include "harness/grading/course_state.hpp"
#include "leaderboard/site/overview.hpp"

namespace espgrade {

/// One for each assignment, in order. They refer to `state`. Students who lack a pseudonym get one.
std::vector<Site> sites_of(const CourseState& state, const SiteOptions& options);

/// Whether the public may see a ranking of it.
bool has_public_ranking(const AssignmentState& state);

/// The page that lists all public rankings. `address_of` gets an assignment's name.
PublishedRanking course_rankings(const CourseState& state, std::span<const Site> sites,
                                 const std::function<std::string(const std::string&)>& address_of);

ClassFindings findings_of(const AssignmentState& state, const fs::path& folder);

} // namespace espgrade
