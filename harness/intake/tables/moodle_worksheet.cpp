#include "harness/intake/tables/moodle_worksheet.hpp"

#include "harness/support/text.hpp"
#include "leaderboard/records/roster.hpp"

#include <functional>

namespace espgrade {
namespace {

using Rows = std::span<const CsvRow>;

/// `words` are as folded() gives them, and each between spaces.
bool is_among(std::string_view text, std::string_view words) {
    return contains(words, ' ' + folded(text.substr(0, 100)) + ' ');
}

bool is_status_title(const std::string& title) {
    return is_among(title, " status stav statut estado stato ");
}

bool all_cells(Rows rows, std::size_t column, const std::function<bool(const std::string&)>& test) {
    return std::ranges::all_of(rows, [&](const CsvRow& row) { return test(row.text_at(column)); });
}

bool has_digit(const std::string& text) {
    return text.find_first_of("0123456789") != std::string::npos;
}

/// As the cells of "Grade can be changed" and of the marking workflow are.
bool is_wording(const std::string& text) { return !folded(text).empty() && !has_digit(text); }

bool is_time_or_dash(const std::string& text) {
    return text == "-" || search_lines(text, R"(^.{0,30}\b20\d\d\b.{0,30}$)");
}

std::string word_before_number(const std::string& identifier) {
    return identifier.substr(0, identifier.size() - participant_number(identifier).size());
}

/// The last column that has one number in all rows, and words after it. 0 if there is none.
std::size_t maximum_column(Rows rows) {
    constexpr std::size_t most_columns = 100;
    std::size_t found = 0;
    for (std::size_t i = 3; i < std::min(rows.front().cells.size(), most_columns); ++i) {
        const std::optional<double> first = parse_number(rows.front().text_at(i));
        if (first &&
            all_cells(rows, i,
                      [&](const std::string& text) { return parse_number(text) == first; }) &&
            all_cells(rows, i + 1, is_wording)) {
            found = i;
        }
    }
    return found;
}

/// Unless marking is anonymous, the name and what else identifies a student come first. Then come
/// the status, the group and the marker, of which the last two are optional.
void add_columns_before_grade(const CsvRow& header, Rows rows, std::size_t grade,
                              TableLayout& layout) {
    for (std::size_t i = 1; i < grade; ++i) {
        const std::string title = header.text_at(i);
        if (is_status_title(title)) {
            layout.columns.emplace(Column::status, i);
        } else if (is_among(title, " group skupina gruppe groupe grupo gruppo grupa ")) {
            layout.columns.emplace(Column::team, i);
        } else if (!layout.columns.contains(Column::status) && i > 1 &&
                   !all_cells(rows, i,
                              [](const std::string& text) { return !contains(text, "@"); })) {
            layout.columns.emplace(Column::email, i);
        }
    }
    if (layout.columns.emplace(Column::status, grade - 1).first->second > 1) {
        layout.columns.emplace(Column::name, 1);
    }
}

/// They are the workflow's state, whether the grade can be changed, the submission's time, the
/// online text, the grade's time and the feedback. The first, fourth and last are optional.
void add_columns_after_maximum(const CsvRow& header, Rows rows, std::size_t maximum,
                               TableLayout& layout) {
    const std::size_t time = maximum + (all_cells(rows, maximum + 2, is_wording) ? 3 : 2);
    std::size_t last = header.cells.size() - 1;
    while (last > 0 && header.text_at(last).empty()) {
        --last;
    }
    if (time <= last) {
        layout.columns[Column::time] = time;
    }
    // It follows the grade's time. An instructor may have added columns of their own after it.
    for (std::size_t i = time + 2; i <= std::min(last, time + 3); ++i) {
        if (all_cells(rows, i - 1, is_time_or_dash) && !all_cells(rows, i, is_time_or_dash)) {
            layout.columns.emplace(Column::feedback, i);
        }
    }
}

} // namespace

TableLayout worksheet_layout(const CsvRow& header, std::span<const CsvRow> rows,
                             bool has_known_titles) {
    const std::string word = word_before_number(rows.front().text_at(0));
    const bool is_likely = is_participant_word(word) || word.ends_with(' ') || !has_known_titles;
    if (!is_likely || !is_wording(word) || !participant_number(header.text_at(0)).empty() ||
        !all_cells(rows, 0, [&](const std::string& identifier) {
            return identifier != word && word_before_number(identifier) == word;
        })) {
        return {};
    }
    const std::size_t maximum = maximum_column(rows);
    if (maximum == 0) {
        // Graded on a scale or not at all, it still says who is who.
        const auto status = std::ranges::find_if(header.cells, is_status_title, &CsvCell::text);
        if (!is_participant_word(word) || status == header.cells.end()) {
            return {};
        }
        TableLayout layout{Dialect::moodle, {{Column::moodle_id, 0}}};
        add_columns_before_grade(header, rows, status - header.cells.begin() + 2, layout);
        return layout;
    }
    TableLayout layout{
        Dialect::moodle,
        {{Column::moodle_id, 0}, {Column::grade, maximum - 1}, {Column::most_points, maximum}}};
    add_columns_before_grade(header, rows, maximum - 1, layout);
    add_columns_after_maximum(header, rows, maximum, layout);
    return layout;
}

std::string participant_number(std::string_view identifier) {
    const std::size_t digits = identifier.find_last_not_of("0123456789");
    return std::string(digits == std::string::npos ? "" : identifier.substr(digits + 1));
}

bool is_participant_word(std::string_view word) {
    return is_among(word, " participant ucastnik teilnehmer teilnehmerin participante partecipante "
                          "uczestnik deelnemer ");
}

bool is_draft_status(const std::string& status) {
    // Of all statuses, only "Draft (not submitted)" and its translations start with brackets.
    return folded(status).starts_with("draft") ||
           search_lines(status, R"(^[^-(\d]+\([^)]+\))").has_value();
}

bool names_a_group(const std::string& cell) {
    const bool is_sentence = cell.ends_with('.') && std::ranges::count(cell, ' ') >= 4;
    return !is_sentence && !is_among(cell, " defaultgroup vychoziskupina predvolenaskupina "
                                           "standardgruppe groupepardefaut grupopredeterminado "
                                           "grupopordefecto ");
}

} // namespace espgrade
