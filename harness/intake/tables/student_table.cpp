#include "harness/intake/tables/student_table.hpp"

#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <span>

namespace espgrade {
namespace {

using Columns = std::map<Column, std::size_t>;

struct TableLayout {
    Dialect dialect = Dialect::plain;
    Columns columns{};
    std::size_t first_row = 0;
    std::multimap<Column, std::size_t> rival_columns{};
};

/// The titles that each column may have, as folded() gives them, and each between spaces.
constexpr std::array<std::pair<Column, std::string_view>, 13> column_titles{{
    {Column::id, " id studentid studentnumber idnumber sisuserid uco "},
    {Column::login, " login username sisloginid "},
    {Column::name, " name fullname studentname celejmeno "},
    {Column::first_name, " firstname givenname jmeno "},
    {Column::last_name, " lastname surname familyname prijmeni "},
    {Column::email, " email emailaddress mail "},
    {Column::nickname, " nickname nick prezdivka "},
    {Column::completion, " completion ukonceni "},
    {Column::points, " points exam exampoints score body "},
    {Column::time, " time submittedat submitted timestamp lastmodifiedsubmission "},
    {Column::moodle_id, " identifier "},
    {Column::grade, " grade "},
    {Column::most_points, " maximumgrade "},
}};

std::string cell_at(const CsvRow& row, std::size_t index) {
    return index < row.cells.size() ? row.cells[index].text : "";
}

bool is_whole_number(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// "123" of "Participant 123", or nothing.
std::string participant_number(const std::string& text) {
    const std::size_t digits = text.find_last_not_of("0123456789");
    return digits == std::string::npos ? "" : text.substr(digits + 1);
}

TableLayout layout_by_titles(const CsvRow& header) {
    std::vector<std::string> titles;
    titles.reserve(header.cells.size());
    for (const CsvCell& cell : header.cells) {
        titles.push_back(folded(cell.text.substr(0, 100)));
    }
    TableLayout layout;
    const auto student = std::ranges::find(titles, "student");
    const auto id = std::ranges::find(titles, "id");
    if (student != titles.end() && id != titles.end() &&
        std::ranges::find(titles, "section") != titles.end()) {
        layout = {Dialect::canvas, {{Column::canvas_id, id - titles.begin()}}};
        id->clear();
    }
    for (std::size_t i = 0; i < titles.size(); ++i) {
        for (const auto& [column, known] : column_titles) {
            if (contains(known, ' ' + titles[i] + ' ') &&
                !layout.columns.emplace(column, i).second) {
                layout.rival_columns.emplace(column, i);
            }
        }
    }
    if (student != titles.end()) {
        layout.columns.emplace(
            layout.columns.contains(Column::id) || layout.dialect == Dialect::canvas ? Column::name
                                                                                     : Column::id,
            student - titles.begin());
    }
    if (layout.columns.contains(Column::moodle_id) &&
        layout.columns.contains(Column::most_points)) {
        layout.dialect = Dialect::moodle;
    } else if (auto identifier = layout.columns.extract(Column::moodle_id)) {
        layout.columns.emplace(Column::id, identifier.mapped());
    }
    return layout;
}

/// Moodle's titles are in the instructor's language, but their order is fixed.
TableLayout moodle_layout_by_content(std::span<const CsvRow> rows) {
    const auto in_all = [&](auto test) { return !rows.empty() && std::ranges::all_of(rows, test); };
    if (!in_all([](const CsvRow& row) {
            return row.cells.size() >= 7 && contains(cell_at(row, 0), " ") &&
                   !participant_number(cell_at(row, 0)).empty();
        })) {
        return {};
    }
    TableLayout layout{Dialect::moodle, {{Column::moodle_id, 0}, {Column::name, 1}}, 1};
    for (std::size_t i = 2; i < rows.front().cells.size(); ++i) {
        const std::string first = cell_at(rows.front(), i);
        if (contains(first, "@")) {
            layout.columns.emplace(Column::email, i);
        } else if (parse_number(first) &&
                   in_all([&](const CsvRow& row) { return cell_at(row, i) == first; })) {
            layout.columns[Column::most_points] = i;
            layout.columns[Column::grade] = i - 1;
            layout.columns[Column::time] = i + 2;
        }
    }
    return layout.columns.contains(Column::most_points) ? layout : TableLayout{};
}

TableLayout layout_of(std::span<const CsvRow> rows, char separator) {
    constexpr std::size_t most_title_rows = 20;
    TableLayout best;
    for (std::size_t i = 0; i < std::min(rows.size(), most_title_rows); ++i) {
        TableLayout layout = layout_by_titles(rows[i]);
        layout.first_row = i + 1;
        best = layout.columns.size() > best.columns.size() ? layout : best;
    }
    if (best.dialect == Dialect::plain && !rows.empty()) {
        if (TableLayout moodle = moodle_layout_by_content(rows.subspan(1));
            moodle.dialect == Dialect::moodle) {
            return moodle;
        }
    }
    // A notebook from Masaryk University's IS has no header.
    const bool is_notebook =
        best.columns.size() < 2 && (separator == ':' || separator == '\t') && !rows.empty() &&
        std::ranges::all_of(
            rows,
            [](const CsvRow& row) {
                return row.cells.size() >= 7 && is_whole_number(cell_at(row, 0));
            });
    return is_notebook ? TableLayout{Dialect::is, {{Column::id, 0}, {Column::grade, 7}}} : best;
}

/// It is not documented which of a notebook's fields hold the name, so this takes the first two
/// that are words.
std::string name_in_notebook(const CsvRow& row) {
    std::vector<std::string> words;
    for (const CsvCell& cell : std::span(row.cells).first(7)) {
        if (words.size() < 2 && cell.text.size() > 2 &&
            cell.text.find_first_of("0123456789") == std::string::npos) {
            words.push_back(cell.text);
        }
    }
    return join(words, " ");
}

/// Empty if nothing is wrong with the row's form.
std::string flaw_of(const CsvRow& row, const StudentTable& table) {
    if (row.has_open_quote) {
        return "a quotation mark is not closed";
    }
    const auto beyond =
        std::span(row.cells).subspan(std::min(table.header.cells.size(), row.cells.size()));
    if (table.dialect != Dialect::is &&
        std::ranges::any_of(beyond, [](const CsvCell& one) { return !one.text.empty(); })) {
        return fmt::format(
            "it has more cells than the header; a '{}' within a cell needs quotation "
            "marks around it",
            table.separator);
    }
    for (const auto& [column, index] : table.columns) {
        // A grade is only ever overwritten, and in a notebook it is free text.
        const std::string text = column == Column::grade ? "" : cell_at(row, index);
        if (text.size() > most_cell_bytes) {
            return fmt::format("a cell is over the limit of {} bytes", most_cell_bytes);
        }
        if (contains(text, "\n")) {
            return "a cell runs over several lines; is there a stray quotation mark?";
        }
    }
    return "";
}

} // namespace

StudentTable::StudentTable(std::string_view text, std::string file_name)
    : file(std::move(file_name)) {
    TableLayout layout;
    for (const char candidate : {',', ';', '\t', ':'}) {
        std::vector<CsvRow> parsed = parse_csv(text, candidate, file);
        if (TableLayout found = layout_of(parsed, candidate);
            found.columns.size() > layout.columns.size()) {
            layout = std::move(found);
            separator = candidate;
            rows = std::move(parsed);
        }
    }
    dialect = layout.dialect;
    columns = layout.columns;
    rival_columns = layout.rival_columns;
    if (std::ranges::none_of(
            std::array{Column::id, Column::login, Column::name, Column::last_name, Column::email},
            [&](Column column) { return columns.contains(column); })) {
        throw InputError(
            fmt::format("{}: no row is a header with a column called id, name or email", file));
    }
    header = layout.first_row > 0 ? rows[layout.first_row - 1] : CsvRow{};
    rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(layout.first_row));

    RowProblems problems(file);
    for (const CsvRow& row : rows) {
        if (const std::string flaw = flaw_of(row, *this); !flaw.empty()) {
            problems.add(row, flaw);
        }
    }
    problems.raise();
    std::erase_if(rows, [&](const CsvRow& row) {
        return dialect == Dialect::canvas &&
               (cell(row, Column::canvas_id).empty() || cell(row, Column::name) == "Student, Test");
    });
}

StudentTable StudentTable::read(const fs::path& path) {
    const std::string bytes = read_file(path, most_table_bytes);
    if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xd0\xcf")) {
        throw InputError(fmt::format("{} is a workbook; save it as CSV", path.string()));
    }
    return {decode_name(decode_text(bytes, path.string())), path};
}

std::string StudentTable::cell(const CsvRow& row, Column column) const {
    const auto index = columns.find(column);
    return index != columns.end() ? cell_at(row, index->second) : "";
}

Person StudentTable::person(const CsvRow& row) const {
    const auto either = [](const std::string& first, const std::string& second) {
        return first.empty() ? second : first;
    };
    const std::string parts = cell(row, Column::first_name) + ' ' + cell(row, Column::last_name);
    const std::string login = cell(row, Column::login);
    const bool login_is_address = contains(login, "@");
    return {.id = either(cell(row, Column::id), login_is_address ? "" : login),
            .name = dialect == Dialect::is
                        ? name_in_notebook(row)
                        : either(cell(row, Column::name), std::string(trimmed(parts))),
            .email = either(cell(row, Column::email), login_is_address ? login : ""),
            .nickname = cell(row, Column::nickname),
            .canvas_id = cell(row, Column::canvas_id),
            .moodle_id = participant_number(cell(row, Column::moodle_id))};
}

void StudentTable::require(Column column, std::string_view name) const {
    if (!columns.contains(column)) {
        throw InputError(fmt::format("{}, line {}: the header has no column called {}", file,
                                     header.line, name));
    }
}

std::string StudentTable::rivalry_over(Column column) const {
    for (const auto& [meaning, rival] : rival_columns) {
        if (meaning != column || !columns.contains(column)) {
            continue;
        }
        const auto differs = std::ranges::find_if(rows, [&, index = rival](const CsvRow& row) {
            return cell_at(row, index) != cell(row, column);
        });
        if (differs != rows.end()) {
            const std::size_t first = columns.at(column);
            return fmt::format(
                "{}: column {}, '{:.100}', and column {}, '{:.100}', mean the same, but "
                "differ on line {}",
                file, first + 1, cell(header, column), rival + 1, cell_at(header, rival),
                differs->line);
        }
    }
    return "";
}

void RowProblems::add(const CsvRow& row, std::string_view problem) {
    constexpr int most_listed = 20;
    if (++count_ <= most_listed) {
        text_ += fmt::format(" Line {}: {:.300}.", row.line, problem);
    }
}

void RowProblems::raise() const {
    if (count_ > 0) {
        throw InputError(fmt::format("{} has {}, so nothing of it was used.{}", file_,
                                     counted(static_cast<std::size_t>(count_), "bad row"), text_));
    }
}

std::optional<double> parse_number(std::string text) {
    std::ranges::replace(text, ',', '.');
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && *end == '\0' && std::isfinite(number) ? std::optional(number)
                                                                         : std::nullopt;
}

} // namespace espgrade
