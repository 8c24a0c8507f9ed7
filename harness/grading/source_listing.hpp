#pragma once

#include "leaderboard/views/source_view.hpp"

namespace espgrade {

/// The sources with their syntax, and the result's findings at their lines. Of all files together,
/// it takes the first `most_lines`, and a hundred times as many bytes.
Listing listing_of(const Sources& sources, const Result& result, std::size_t most_lines);

/// The same for the files in the result's profile. Empty if it has none.
Listing profiled_listing(const Result& result, std::size_t most_lines);

} // namespace espgrade
