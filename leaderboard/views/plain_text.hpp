// Other people's text, made fit for a terminal or a spreadsheet.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace espgrade {

/// Spells out control characters, direction overrides and invalid UTF-8, but keeps line ends.
std::string printable_lines(std::string_view text);

/// The same for text that must stay on one line.
std::string printable(std::string_view text);

/// In terminal columns; `text` is printable.
std::size_t display_width(std::string_view text);

/// Breaks printable text at spaces; every line after the first starts with `indent` spaces.
std::string wrapped(std::string_view text, std::size_t indent);

/// Quoted if need be, and never taken for a formula.
std::string csv_field(std::string_view text);

/// 4,170 or 41.7 or 0.417.
std::string speed_text(double gevals_per_second);

} // namespace espgrade
