// The pictures of a profile.
#pragma once

#include "leaderboard/records/profile.hpp"

#include <span>

namespace espgrade {

/// "Kernels", "Copies", "Allocations" or "Idle".
std::string label_of(Activity activity);

/// A row for each activity. Empty without a timeline.
std::string timeline_chart(const Profile& profile);

/// A bar for each part of the card, with the busiest one marked.
std::string load_chart(std::span<const UnitLoad> units);

/// Both axes are logarithmic. Empty unless all its numbers are positive.
std::string roofline_chart(const Roofline& roofline, const std::string& unit);

} // namespace espgrade
