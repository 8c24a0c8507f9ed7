#pragma once

#include "leaderboard/records/feedback_json.hpp"
#include "leaderboard/records/profile.hpp"

namespace espgrade {

/// The report is written in Base64, unless it is empty.
Json profile_to_json(Profile profile);
Profile profile_from_json(const Json& json);

} // namespace espgrade
