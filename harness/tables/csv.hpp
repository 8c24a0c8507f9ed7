// Separated values, with each cell's place in the text, so that a template can be filled in while
// every other byte stays as it was. That is why no CSV library does this.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace espgrade {

struct CsvCell {
    std::string text; ///< Unquoted and trimmed.
    std::size_t begin = 0;
    std::size_t end = 0;
};

struct CsvRow {
    int line = 0;
    std::vector<CsvCell> cells;
    bool has_open_quote = false; ///< It swallowed the rest of the text.
};

/// Rows that hold nothing are left out. Any text is accepted.
std::vector<CsvRow> parse_csv(std::string_view text, char separator);

} // namespace espgrade
