#include "harness/intake/tables/canvas_columns.hpp"

#include "harness/support/errors.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

bool is_like_exam(const std::string& title) {
    return search_lines(ascii_lower(title), R"(\b(exam|quiz|test|midterm|zkou))").has_value();
}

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

bool is_empty(const StudentTable& table, std::size_t column) {
    return std::ranges::all_of(table.rows,
                               [&](const CsvRow& row) { return row.text_at(column).empty(); });
}

/// A part's name in a title is only a hint, as in "Final exam" or "Bonus quiz".
bool is_safe_guess(const StudentTable& table, std::size_t column, ExportPart part,
                   bool is_only_one) {
    const std::string title = table.header.text_at(column);
    if (is_like_exam(title)) {
        return false;
    }
    return is_only_one || folded(title.substr(0, title.rfind('('))) == name_of(part) ||
           (part != ExportPart::final && contains(folded(title), name_of(part)) &&
            is_empty(table, column));
}

/// Its words and its numbers, so that "Lab01: Sum (77)" is lab, 1 and sum. Canvas's own number
/// goes.
Words words_in(const std::string& title) {
    const std::string own = title.ends_with(')') && search_lines(title, R"(\(\d+\)$)")
                                ? title.substr(0, title.rfind('('))
                                : title;
    Words words{""};
    for (const char letter : own) {
        const bool is_digit = letter >= '0' && letter <= '9';
        const bool is_separator =
            static_cast<unsigned char>(letter) < 0x80 && std::isalnum(letter) == 0;
        if (is_separator || (!words.back().empty() && is_digit != is_whole_number(words.back()))) {
            words.emplace_back();
        }
        if (!is_separator) {
            words.back() = words.back() == "0" ? std::string(1, letter) : words.back() + letter;
        }
    }
    std::erase(words, "");
    return mapped(words, folded);
}

/// For a column that only has the assignment's name somewhere in its title, and may hold other
/// marks.
bool is_safe_guess(const StudentTable& table, std::size_t column,
                   const GradebookEntry& assignment) {
    return !is_like_exam(table.header.text_at(column)) &&
           (parse_number(table.points_possible.text_at(column))
                ? factor_for(table, column, assignment).has_value()
                : is_empty(table, column));
}

} // namespace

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
    const Words titles = assignment_titles(table);
    std::vector<std::size_t> fitting;
    for (const std::size_t i : assignments) {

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

std::optional<double> factor_for(const StudentTable& table, std::size_t column,
                                 const GradebookEntry& assignment) {
    const std::optional<double> most = parse_number(table.points_possible.text_at(column));
    for (const double factor : {1.0, assignment.weight}) {
        if (most && factor > 0 &&
            (round_points(*most) == round_points(factor * assignment.points) ||
             round_points(*most) ==
                 round_points(factor * (assignment.points + assignment.bonus)))) {
            return factor;
        }
    }
    return std::nullopt;
}

Words assignment_titles(const StudentTable& table) {
    return mapped(assignments_in(table),
                  [&](std::size_t column) { return table.header.text_at(column); });
}

std::optional<std::size_t> canvas_column(const StudentTable& table,
                                         const GradebookEntry& assignment) {
    const Words name = words_in(assignment.column.empty() ? assignment.name : assignment.column);
    const bool is_given = !assignment.column.empty();
    std::vector<std::size_t> equal;
    std::vector<std::size_t> alike;
    for (const std::size_t i : assignments_in(table)) {
        const std::string title = table.header.text_at(i);
        const Words words = words_in(title);
        if (is_given && title == assignment.column) {
            return i;
        }
        if (words == name || (!is_given && words == words_in(assignment.title))) {
            equal.push_back(i);
        } else if (!std::ranges::search(words, name).empty() &&
                   (is_given || is_safe_guess(table, i, assignment))) {
            alike.push_back(i);
        }
    }
    const std::vector<std::size_t>& best = equal.empty() ? alike : equal;
    if (best.size() != 1 && is_given) {
        throw InputError(fmt::format(
            "{} has {} column like '{}', which is the `gradebook_column` of {}", table.file,
            best.empty() ? "no" : "more than one", assignment.column, assignment.name));
    }
    return best.size() == 1 ? std::optional(best.front()) : std::nullopt;
}

} // namespace espgrade
