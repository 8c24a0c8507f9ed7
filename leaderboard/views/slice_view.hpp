// A slice as three pictures side by side: expected, got and error.
#pragma once

#include "leaderboard/records/feedback.hpp"

namespace espgrade {

enum class Colour : std::uint8_t { off, on };

std::string slice_for_terminal(const Slice& slice, Colour colour);

/// Inline SVG, which keeps the page a single file.
std::string slice_for_page(const Slice& slice);

} // namespace espgrade
