#include "harness/intake/tables/grade_template.hpp"

#include "harness/intake/tables/imports.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

std::size_t canvas_column(const StudentTable& table, const std::string& wanted, ExportPart part) {
    std::vector<std::size_t> assignments;
    std::vector<std::string> titles;
    const std::vector<CsvCell>& cells = table.header.cells;
    const auto section =
        std::ranges::find(cells, "section", [](const CsvCell& cell) { return folded(cell.text); });
    for (auto cell = section + 1; cell < cells.end(); ++cell) {
        if (!wanted.empty() && cell->text == wanted) {
            return cell - cells.begin();
        }
        // Canvas works these out itself.
        if (!search_lines(cell->text, "(Current|Final|Override) (Points|Score|Grade)$")) {
            assignments.push_back(cell - cells.begin());
            titles.push_back(cell->text);
        }
    }
    if (assignments.size() > 1 || !wanted.empty()) {
        const std::string word = folded(wanted.empty() ? name_of(part) : wanted);
        std::erase_if(assignments,
                      [&](std::size_t i) { return !contains(folded(cells[i].text), word); });
    }
    if (assignments.size() != 1) {
        throw InputError(
            fmt::format("{}: say with --column which assignment gets the points. It has: {}",
                        table.file, titles.empty() ? "none" : join(titles, "; ")));
    }
    return assignments.front();
}

std::string points_cell(const StudentTable& table, const CsvRow& row, double points) {
    const std::string most = table.cell(row, Column::most_points);
    if (points > parse_number(most).value_or(points)) {
        throw InputError(
            fmt::format("{}, line {}: Moodle would skip {:g} points, as they are over the "
                        "assignment's maximum of {}. Raise that, and download the worksheet again",
                        table.file, row.line, points, most));
    }
    const std::string number = fmt::format("{:g}", points);
    if (contains(most, ",") && contains(number, ".")) {
        return '"' + replace_all(number, ".", ",") + '"';
    }
    return table.dialect == Dialect::is ? '*' + number : number;
}

} // namespace

FilledTemplate fill_template(const fs::path& path, Dialect dialect, const std::string& column,
                             const ExportedPoints& exported, const Roster& known) {
    const StudentTable table = StudentTable::read(path);
    if (table.dialect != dialect) {
        throw InputError(fmt::format("{} is not like the file for grades that --format {} needs",
                                     table.file, name_of(dialect)));
    }
    if (dialect != Dialect::canvas) {
        table.require(Column::grade, "Grade");
    }
    const std::size_t target = dialect == Dialect::canvas
                                   ? canvas_column(table, column, exported.part)
                                   : table.columns.at(Column::grade);

    // No course system reads UTF-16. In any other encoding, separators are the same bytes.
    std::string original = read_file(path, most_table_bytes);
    original = contains(original, std::string_view("\0", 1)) ? decode_text(original, table.file)
                                                             : original;
    const std::vector<CsvRow> raw_rows = parse_csv(original, table.separator);
    const std::vector<CsvRow> decoded_rows =
        parse_csv(decode_text(original, table.file), table.separator);
    if (raw_rows.size() != decoded_rows.size()) {
        throw InputError(fmt::format("{} has been changed; download it again", table.file));
    }

    FilledTemplate filled;
    std::map<std::string, double> unplaced = exported.points;
    std::size_t copied = 0;
    for (const CsvRow& row : table.rows) {
        std::string student;
        try {
            student = student_in(table.person(row), known, [&](std::string_view text) {
                filled.warnings.push_back(fmt::format("line {}: {}", row.line, text));
            });
        } catch (const InputError& error) {
            filled.warnings.push_back(
                fmt::format("line {} is left as it was: {}", row.line, error.what()));
        }
        const auto points = exported.points.find(student);
        if (points == exported.points.end()) {
            continue;
        }
        if (unplaced.erase(student) == 0) {
            throw InputError(fmt::format("{}, line {}: an earlier row could be {} too. Put both "
                                         "namesakes on the roster, with their e-mail addresses",
                                         table.file, row.line, student));
        }
        const auto index = std::ranges::lower_bound(decoded_rows, row.line, {}, &CsvRow::line) -
                           decoded_rows.begin();
        const std::vector<CsvCell>& cells = raw_rows.at(index).cells;
        const bool is_short = target >= cells.size();
        filled.bytes
            .append(original, copied, (is_short ? cells.back().end : cells[target].begin) - copied)
            .append(is_short ? target + 1 - cells.size() : 0, table.separator)
            .append(points_cell(table, row, points->second));
        copied = is_short ? cells.back().end : cells[target].end;
    }
    filled.bytes.append(original, copied);
    for (const auto& [student, points] : unplaced) {
        filled.warnings.push_back(fmt::format("{} has no row for {}", table.file, student));
    }
    return filled;
}

} // namespace espgrade
