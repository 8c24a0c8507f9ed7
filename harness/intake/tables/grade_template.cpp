#include "harness/intake/tables/grade_template.hpp"

#include "harness/intake/tables/imports.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// The columns of a gradebook that hold an assignment each.
std::vector<std::size_t> assignments_in(const StudentTable& table) {
    std::vector<std::size_t> numbered;
    std::vector<std::size_t> others;
    for (std::size_t i = table.columns.at(Column::seminar) + 1; i < table.header.cells.size();
         ++i) {
        const std::string title = table.header.text_at(i);
        // Canvas works the totals out itself, and gives only assignments a number.
        if (!search_lines(title, "(Current|Final|Override) (Points|Score|Grade)$|^$")) {
            (search_lines(title, R"(\(\d+\)$)") ? numbered : others).push_back(i);
        }
    }
    return numbered.empty() ? others : numbered;
}

/// A part's name in a title is only a hint, as in "Final exam" or "Bonus quiz".
bool is_safe_guess(const StudentTable& table, std::size_t column, ExportPart part,
                   bool is_only_one) {
    const std::string title = table.header.text_at(column);
    if (search_lines(ascii_lower(title), R"(\b(exam|quiz|test|midterm|zkou))")) {
        return false;
    }
    return is_only_one || folded(title.substr(0, title.rfind('('))) == name_of(part) ||
           (part != ExportPart::final && contains(folded(title), name_of(part)) &&
            std::ranges::all_of(table.rows,
                                [&](const CsvRow& row) { return row.text_at(column).empty(); }));
}

std::size_t canvas_column(const StudentTable& table, const std::string& wanted, ExportPart part) {
    const std::vector<CsvCell>& cells = table.header.cells;
    if (const auto named = std::ranges::find(cells, wanted, &CsvCell::text);
        !wanted.empty() && named != cells.end() &&
        std::cmp_greater(named - cells.begin(), table.columns.at(Column::seminar))) {
        return named - cells.begin();
    }
    const std::vector<std::size_t> assignments = assignments_in(table);
    const bool is_only_one = assignments.size() == 1 && wanted.empty();
    const std::string word = folded(wanted.empty() ? name_of(part) : wanted);
    Words titles;
    std::vector<std::size_t> fitting;
    for (const std::size_t i : assignments) {
        titles.push_back(cells[i].text);
        if (is_only_one || contains(folded(cells[i].text), word)) {
            fitting.push_back(i);
        }
    }
    if (fitting.size() != 1 ||
        (wanted.empty() && !is_safe_guess(table, fitting.front(), part, is_only_one))) {
        throw InputError(
            fmt::format("{}: say with --column which assignment gets the points. It has: {}",
                        table.file, titles.empty() ? "none" : join(titles, "; ")));
    }
    return fitting.front();
}

/// What a teacher has written there stays, and what an earlier export wrote is replaced.
std::string feedback_cell(std::string text, const std::string& feedback) {
    constexpr std::string_view opening = "[espgrade: ";
    const std::size_t start = text.find(opening);
    if (const std::size_t end = text.find(']', start); end != std::string::npos) {
        text.erase(start, end + 1 - start);
    }
    // The space keeps the bracket out of the link that Moodle makes of the address.
    const std::string whole = fmt::format("{} {}{} ]", trimmed(text), opening, feedback);
    return '"' + replace_all(std::string(trimmed(whole)), "\"", "\"\"") + '"';
}

/// Copies a table's bytes, with some cells replaced. They have to come in order.
class CellReplacer {
public:
    CellReplacer(std::string_view original, char separator)
        : original_(original), separator_(separator) {}

    void replace(const CsvRow& row, const std::map<std::size_t, std::string>& by_column) {
        std::size_t count = row.cells.size();
        for (const auto& [column, text] : by_column) {
            const bool is_short = column >= row.cells.size();
            const CsvCell& cell = is_short ? row.cells.back() : row.cells[column];
            bytes_.append(original_.substr(copied_, (is_short ? cell.end : cell.begin) - copied_));
            if (is_short) {
                bytes_.append(column + 1 - std::exchange(count, column + 1), separator_);
            }
            bytes_.append(text);
            copied_ = cell.end;
        }
    }

    [[nodiscard]] std::string bytes() const {
        return bytes_ + std::string(original_.substr(copied_));
    }

private:
    std::string_view original_;
    char separator_;
    std::string bytes_;
    std::size_t copied_ = 0;
};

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

FilledTemplate fill_template(const fs::path& path, const std::string& encoding, Dialect dialect,
                             const std::string& column, const ExportedPoints& exported,
                             const Roster& known,
                             const std::map<std::string, std::string>& feedback) {
    const StudentTable table = StudentTable::read(path, encoding);
    if (table.dialect != dialect) {
        throw InputError(fmt::format("{} is not like the file for grades that --format {} needs",
                                     table.file, name_of(dialect)));
    }
    if (dialect != Dialect::canvas) {
        table.require(Column::grade, "Grade");
    }
    if (dialect == Dialect::moodle) {
        table.require(Column::most_points, "Maximum Grade");
    }
    const std::size_t target = dialect == Dialect::canvas
                                   ? canvas_column(table, column, exported.part)
                                   : table.columns.at(Column::grade);

    // No course system reads UTF-16. In any other encoding, separators are the same bytes.
    std::string original = read_file(path, most_table_bytes);
    original = contains(original, std::string_view("\0", 1))
                   ? decode_text(original, table.file, encoding)
                   : original;
    const std::vector<CsvRow> raw_rows = parse_csv(original, table.separator);
    const std::vector<CsvRow> decoded_rows =
        parse_csv(decode_text(original, table.file, encoding), table.separator);
    if (raw_rows.size() != decoded_rows.size()) {
        throw InputError(fmt::format("{} has been changed; download it again", table.file));
    }

    FilledTemplate filled{.has_feedback = table.columns.contains(Column::feedback)};
    std::map<std::string, double> unplaced = exported.points;
    std::set<std::string> placed;
    CellReplacer replacer(original, table.separator);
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
        const std::string owner = known.after_merges(student);
        filled.students.push_back(student);
        std::map<std::size_t, std::string> cells;
        if (const auto points = exported.points.find(owner); points != exported.points.end()) {
            cells[target] = points_cell(table, row, points->second);
            unplaced.erase(owner);
        }
        const auto index = std::ranges::lower_bound(decoded_rows, row.line, {}, &CsvRow::line) -
                           decoded_rows.begin();
        const CsvRow& raw = raw_rows.at(index);
        if (filled.has_feedback && feedback.contains(owner)) {
            const std::size_t own = table.columns.at(Column::feedback);
            cells[own] = feedback_cell(raw.text_at(own), feedback.at(owner));
        }
        if (!cells.empty() && !placed.insert(student).second) {
            throw InputError(fmt::format("{}, line {}: an earlier row could be {} too. Put both "
                                         "namesakes on the roster, with their e-mail addresses",
                                         table.file, row.line, student));
        }
        replacer.replace(raw, cells);
    }
    filled.bytes = replacer.bytes();
    for (const auto& [student, points] : unplaced) {
        filled.warnings.push_back(fmt::format("{} has no row for {}", table.file, student));
    }
    return filled;
}

} // namespace espgrade
