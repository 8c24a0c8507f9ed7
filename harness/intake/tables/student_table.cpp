#include "harness/intake/tables/student_table.hpp"

#include "harness/intake/tables/moodle_worksheet.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

#include <span>

namespace espgrade {
namespace {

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
        // These are free text, and are not stored.
        const bool is_free =
            column == Column::grade || column == Column::feedback || column == Column::status;
        const std::string text = is_free ? "" : row.text_at(index);
        if (text.size() > most_cell_bytes) {
            return fmt::format("a cell is over the limit of {} bytes", most_cell_bytes);
        }
        if (contains(text, "\n")) {
            return "a cell runs over several lines; is there a stray quotation mark?";
        }
    }
    return "";
}

std::optional<std::string> team_in(const CsvRow& row, const StudentTable& table) {
    const std::string cell = table.cell(row, Column::team);
    const bool is_team = !is_team_placeholder(cell);
    if (table.dialect == Dialect::moodle) {
        // Moodle knows only of its own groups, so its silence ends no team of the roster's.
        return is_team && names_a_group(cell) ? std::optional(cell) : std::nullopt;
    }
    return table.columns.contains(Column::team) ? std::optional(is_team ? cell : "") : std::nullopt;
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
    if (std::ranges::none_of(std::array{Column::id, Column::login, Column::name, Column::last_name,
                                        Column::email, Column::moodle_id},
                             [&](Column column) { return columns.contains(column); })) {
        throw InputError(fmt::format(
            "{}: no row is a header with a column called id, name or email. A worksheet of "
            "Moodle's or a notebook of IS's has to keep the form in which it was downloaded",
            file));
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
    if (const auto row = std::ranges::find_if(rows,
                                              [&](const CsvRow& one) {
                                                  return dialect == Dialect::canvas &&
                                                         cell(one, Column::canvas_id).empty() &&
                                                         !trimmed(one.text_at(0)).empty();
                                              });
        row != rows.end()) {
        points_possible = *row;
    }
    std::erase_if(rows, [&](const CsvRow& row) {
        return dialect == Dialect::canvas &&
               (cell(row, Column::canvas_id).empty() || person(row).name == "Student, Test" ||
                person(row).name == "Test Student");
    });
}

StudentTable StudentTable::read(const fs::path& path, const std::string& encoding) {
    const std::string bytes = read_file(path, most_table_bytes);
    if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xd0\xcf")) {
        throw InputError(fmt::format("{} is a workbook; save it as CSV", path.string()));
    }
    return {decode_name(decode_text(bytes, path.string(), encoding)), path};
}

std::string StudentTable::cell(const CsvRow& row, Column column) const {
    const auto index = columns.find(column);
    return index != columns.end() ? row.text_at(index->second) : "";
}

Person StudentTable::person(const CsvRow& row) const {
    const auto either = [](const std::string& first, const std::string& second) {
        return first.empty() ? second : first;
    };
    const std::string parts = cell(row, Column::first_name) + ' ' + cell(row, Column::last_name);
    const std::string login = cell(row, Column::login);
    const std::string moodle_id = participant_number(cell(row, Column::moodle_id));
    return {.id = std::string(without_zero_fraction(cell(row, Column::id))),
            .name = is_anonymous() ? anonymous_name(moodle_id)
                                   : either(cell(row, Column::name), std::string(trimmed(parts))),
            .email = either(cell(row, Column::email), contains(login, "@") ? login : ""),
            .nickname = cell(row, Column::nickname),
            .canvas_id = std::string(without_zero_fraction(cell(row, Column::canvas_id))),
            .moodle_id = moodle_id,
            .login = contains(login, "@") ? "" : login,
            .seminar = cell(row, Column::seminar),
            .team = team_in(row, *this)};
}

bool StudentTable::is_anonymous() const {
    return dialect == Dialect::moodle && !columns.contains(Column::name) &&
           !columns.contains(Column::last_name);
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
            return row.text_at(index) != cell(row, column);
        });
        if (differs != rows.end()) {
            const std::size_t first = columns.at(column);
            return fmt::format(
                "{}: column {}, '{:.100}', and column {}, '{:.100}', mean the same, but "
                "differ on line {}",
                file, first + 1, cell(header, column), rival + 1, header.text_at(rival),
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

} // namespace espgrade
