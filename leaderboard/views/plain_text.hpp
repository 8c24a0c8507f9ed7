// Other people's text, made fit for a terminal or a spreadsheet.
#pragma once

#include "leaderboard/records/feedback_json.hpp"
#include <optional>

namespace espgrade {

/// Spells out control characters, direction overrides and invalid UTF-8, but keeps line ends.
std::string printable_lines(std::string_view text);

/// Like printable_lines, but spells out line ends too.
std::string printable(std::string_view text);

/// In terminal columns; `text` is printable.
std::size_t display_width(std::string_view text);

/// Breaks printable text at spaces; every line after the first starts with `indent` spaces.
std::string wrapped(std::string_view text, std::size_t indent);

/// Quoted if need be, and never taken for a formula.
std::string csv_field(std::string_view text);

/// 4,170 or 41.7 or 0.417.
std::string speed_text(double speed);

/// "41.7 µs". Empty for no time.
std::string duration_text(std::optional<double> seconds);

/// "42%" for 0.42.
std::string percent_text(double share);

/// "1 day", "2 days"
std::string days_text(int days);

using Cells = std::vector<std::string>;

/// Printable cells in columns. `sides` has an 'l' or an 'r' for each. A column that has nothing
/// below its header is left out.
std::string text_table(const std::vector<Cells>& lines, std::string_view sides);

/// An array of flat objects, under the keys of `model`. No text is taken for a formula.
std::string objects_as_csv(const Json& model, const Json& objects);

/// With the byte-order mark that makes Excel read UTF-8.
inline std::string for_spreadsheets(const std::string& csv) { return "\xef\xbb\xbf" + csv; }

/// "not yet due" for "not_yet_due".
std::string as_words(std::string_view identifier);

} // namespace espgrade
