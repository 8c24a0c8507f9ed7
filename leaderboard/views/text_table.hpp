#pragma once

#include "leaderboard/records/feedback_json.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace espgrade {

using Cells = std::vector<std::string>;

/// Printable cells in columns. `sides` has an 'l' or an 'r' for each. A column that has nothing
/// below its header is left out.
std::string text_table(const std::vector<Cells>& lines, std::string_view sides);

/// An array of flat objects, under the keys of `model`. No text is taken for a formula.
std::string objects_as_csv(const Json& model, const Json& objects);

/// With the byte-order mark that makes Excel read UTF-8.
inline std::string for_spreadsheets(const std::string& csv) { return "\xef\xbb\xbf" + csv; }

} // namespace espgrade
