#include "harness/tables/csv.hpp"

#include "harness/support/text.hpp"

#include <algorithm>
#include <array>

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
        row.has_open_quote = !read_quoted(text, ++at, cell.text);
    }
    const std::array ends{separator, '\n', '\r'};
    cell.end = std::min(text.find_first_of(ends.data(), at, ends.size()), text.size());
    cell.text = trimmed(cell.text.append(text.substr(at, cell.end - at)));
    // How a spreadsheet is told to keep leading zeros.
    if (cell.text.size() > 2 && cell.text.starts_with("=\"") && cell.text.ends_with('"')) {
        cell.text = cell.text.substr(2, cell.text.size() - 3);
    }
    return cell;
}

} // namespace

std::vector<CsvRow> parse_csv(std::string_view text, char separator) {
    std::vector<CsvRow> rows;
    int line = 1;
    for (std::size_t at = text.starts_with("\xef\xbb\xbf") ? 3 : 0; at < text.size();) {
        CsvRow row{line};
        const std::size_t start = at;
        do {
            at = row.cells.emplace_back(read_cell(text, at, separator, row)).end + 1;
        } while (at <= text.size() && text[at - 1] == separator);
        line += static_cast<int>(std::ranges::count(text.substr(start, at - start), '\n'));
        if (std::ranges::any_of(row.cells,
                                [](const CsvCell& cell) { return !cell.text.empty(); })) {
            rows.push_back(std::move(row));
        }
    }
    return rows;
}

} // namespace espgrade
