// Separated values, with each cell's place in the text, so that a template can be filled in while
// every other byte stays as it was. That is why no CSV library does this.
#pragma once

#include <optional>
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
    /// A quotation mark is never closed, or only lines later and in the middle of a cell.
    bool has_open_quote = false;

    /// Empty past the row's end.
    [[nodiscard]] std::string text_at(std::size_t column) const;
};

constexpr std::size_t most_csv_columns = 20'000;
constexpr std::size_t most_csv_rows = 200'000;
constexpr std::size_t most_csv_cells = 2'000'000;

/// Rows that hold nothing are left out. Any text is accepted up to the limits; past them, the
/// InputError calls it `name`.
std::vector<CsvRow> parse_csv(std::string_view text, char separator,
                              std::string_view name = "the list");

/// With a decimal point or comma. Empty if it is anything else.
std::optional<double> parse_number(std::string text);

} // namespace espgrade
