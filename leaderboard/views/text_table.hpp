#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace espgrade {

using Cells = std::vector<std::string>;

/// Printable cells in columns. `sides` has an 'l' or an 'r' for each.
std::string text_table(const std::vector<Cells>& lines, std::string_view sides);

} // namespace espgrade
