#include "harness/intake/tables/grade_template.hpp"

#include "harness/intake/tables/imports.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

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

StudentTable template_in(const fs::path& path, const std::string& encoding, Dialect dialect) {
    StudentTable table = StudentTable::read(path, encoding);
    if (table.dialect != dialect) {
        throw InputError(
            fmt::format("{} does not look like the file for grades that --format {} needs",
                        table.file, name_of(dialect)));
    }
    if (dialect != Dialect::canvas) {
        table.require(Column::grade, "Grade");
    }
    if (dialect == Dialect::moodle) {
        table.require(Column::most_points, "Maximum Grade");
    }
    return table;
}

/// The points for each column that is filled.
using PointsByColumn = std::map<std::size_t, std::map<std::string, double>>;

std::map<std::size_t, std::string> cells_of(const std::string& student, const StudentTable& table,
                                            const CsvRow& row, const PointsByColumn& targets) {
    std::map<std::size_t, std::string> cells;
    for (const auto& [column, by_student] : targets) {
        if (const auto points = by_student.find(student); points != by_student.end()) {
            cells[column] = points_cell(table, row, points->second);
        }
    }
    return cells;
}

FilledTemplate fill_columns(const StudentTable& table, const fs::path& path,
                            const std::string& encoding, const PointsByColumn& targets,
                            const Roster& known,
                            const std::map<std::string, std::string>& feedback) {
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
    std::map<std::string, double> unplaced;
    for (const auto& [column, by_student] : targets) {
        unplaced.insert(by_student.begin(), by_student.end());
    }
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
        std::map<std::size_t, std::string> cells = cells_of(owner, table, row, targets);
        unplaced.erase(owner);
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

} // namespace

FilledTemplate fill_template(const fs::path& path, const std::string& encoding, Dialect dialect,
                             const std::string& column, const ExportedPoints& exported,
                             const Roster& known,
                             const std::map<std::string, std::string>& feedback) {
    const StudentTable table = template_in(path, encoding, dialect);
    const std::size_t target = dialect == Dialect::canvas
                                   ? canvas_column(table, column, exported.part)
                                   : table.columns.at(Column::grade);

    return fill_columns(table, path, encoding, {{target, exported.points}}, known, feedback);
}

FilledTemplate
fill_gradebook(const fs::path& path, const std::string& encoding,
               std::span<const std::pair<GradebookEntry, ExportedPoints>> assignments,
               const Roster& known) {
    const StudentTable table = template_in(path, encoding, Dialect::canvas);
    PointsByColumn targets;
    Words warnings;
    Words choices;
    for (const auto& [assignment, exported] : assignments) {
        const std::optional<std::size_t> column = canvas_column(table, assignment);
        if (!column) {
            warnings.push_back(
                fmt::format("{} has no column that surely is {}'s among: {:.300}. Name it with "
                            "`gradebook_column` in that assignment's settings",
                            table.file, assignment.name, join(assignment_titles(table), "; ")));
            continue;
        }
        const std::string title = table.header.text_at(*column);
        if (!targets.emplace(*column, exported.points).second) {
            throw InputError(fmt::format("{}: the column '{}' fits both {} and another assignment; "
                                         "set `gradebook_column` in their settings",
                                         table.file, title, assignment.name));
        }
        const std::optional<double> factor = factor_for(table, *column, assignment);
        if (const std::optional<double> most = parse_number(table.points_possible.text_at(*column));
            most && !factor) {
            warnings.push_back(fmt::format("'{}' is out of {:g} points, but {} is out of {:g}",
                                           title, *most, assignment.name, assignment.points));
        }
        for (auto& [student, points] : targets[*column]) {
            points *= factor.value_or(1);
        }
        choices.push_back(fmt::format("{} goes into '{}'{}.", assignment.name, title,
                                      factor.value_or(1) == 1 ? "" : ", with its weight"));
    }

    if (targets.empty()) {
        throw InputError(warnings.front() + ", or with --column");
    }
    FilledTemplate filled = fill_columns(table, path, encoding, targets, known, {});
    filled.warnings = std::move(warnings) + filled.warnings;
    filled.choices = std::move(choices);
    return filled;
}

} // namespace espgrade
