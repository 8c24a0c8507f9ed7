#pragma once

#include "leaderboard/records/profile.hpp"
#include "leaderboard/views/source_view.hpp"

namespace espgrade {

/// The profile's part of a result's page, which ends with the `source`. `anchor` starts the ids of
/// its lines. `report_address` leads to Nsight Compute's report, and may be empty.
std::string profile_html(const Profile& profile, const Listing& source, const std::string& anchor,
                         const std::string& report_address);

} // namespace espgrade
