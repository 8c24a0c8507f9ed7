#include "harness/intake/tables/csv.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace espgrade {
namespace {

/// `at` is past the opening quote, and ends past the closing one. False if there is none.
bool read_quoted(std::string_view text, std::size_t& at, std::string& content) {
    for (; at < text.size(); ++at) {
        if (text[at] == '"') {
            ++at;
            if (!text.substr(at).starts_with('"')) {
                return true;
            }
        }
        content += text[at];
    }
    return false;
}

CsvCell read_cell(std::string_view text, std::size_t at, char separator, CsvRow& row) {
    CsvCell cell{"", at};
    at = std::min(text.find_first_not_of(' ', at), text.size());
    if (text.substr(at).starts_with('"')) {
        row.has_open_quote |= !read_quoted(text, ++at, cell.text);
    }
    const std::array ends{separator, '\n', '\r'};
    cell.end = std::min(text.find_first_of(ends.data(), at, ends.size()), text.size());
    const std::string_view unquoted = text.substr(at, cell.end - at);
    row.has_open_quote |= contains(cell.text, "\n") && !trimmed(unquoted).empty();
    cell.text = trimmed(cell.text.append(unquoted));
    // How a spreadsheet is told to keep leading zeros.
    if (cell.text.size() > 2 && cell.text.starts_with("=\"") && cell.text.ends_with('"')) {
        cell.text = cell.text.substr(2, cell.text.size() - 3);
    }
    return cell;
}

} // namespace

std::vector<CsvRow> parse_csv(std::string_view text, char separator, std::string_view name) {
    std::vector<CsvRow> rows;
    std::size_t cells = 0;
    int line = 1;
    const auto require_within = [&](std::size_t count, std::size_t most, std::string_view what) {
        if (count > most) {
            throw InputError(fmt::format("{}, line {}: the table is over the limit of {} {}", name,
                                         line, most, what));
        }
    };
    for (std::size_t at = text.starts_with("\xef\xbb\xbf") ? 3 : 0; at < text.size();) {
        // A spreadsheet can save a million empty rows, which count against no limit.
        const std::size_t content = std::min(text.find_first_not_of(" ,;\t", at), text.size());
        if (content - at <= most_csv_columns &&
            (content == text.size() || text[content] == '\n' || text[content] == '\r')) {
            line += text.substr(content).starts_with('\n') ? 1 : 0;
            at = content + 1;
            continue;
        }
        throw_if_interrupted();
        CsvRow row{line};
        const std::size_t start = at;
        do {
            at = row.cells.emplace_back(read_cell(text, at, separator, row)).end + 1;
            require_within(row.cells.size(), most_csv_columns, "columns");
        } while (at <= text.size() && text[at - 1] == separator);
        require_within(cells += row.cells.size(), most_csv_cells, "cells");
        require_within(rows.size() + 1, most_csv_rows, "rows");
        line += static_cast<int>(std::ranges::count(text.substr(start, at - start), '\n'));
        if (std::ranges::any_of(row.cells,
                                [](const CsvCell& cell) { return !cell.text.empty(); })) {
            rows.push_back(std::move(row));
        }
    }
    return rows;
}

std::string CsvRow::text_at(std::size_t column) const {
    return column < cells.size() ? cells[column].text : "";
}

std::optional<double> parse_number(std::string text) {
    std::ranges::replace(text, ',', '.');
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && *end == '\0' && std::isfinite(number) ? std::optional(number)
                                                                         : std::nullopt;
}

} // namespace espgrade
