#include "harness/intake/tables/table_layout.hpp"

#include "harness/intake/tables/moodle_worksheet.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/records/roster.hpp"

namespace espgrade {
namespace {

constexpr std::size_t most_title_rows = 20;

/// The titles that each column may have, as folded() gives them, and each between spaces.
constexpr std::array<std::pair<Column, std::string_view>, 15> column_titles{{
    {Column::id, " id studentid studentnumber idnumber sisuserid uco "},
    {Column::login, " login username sisloginid loginid "},
    {Column::name, " name fullname studentname celejmeno "},
    {Column::first_name, " firstname givenname jmeno "},
    {Column::last_name, " lastname surname familyname prijmeni "},
    {Column::email, " email emailaddress mail "},
    {Column::nickname, " nickname nick prezdivka "},
    {Column::completion, " completion ukonceni "},
    {Column::team, " team teamname tym "},
    {Column::seminar,
     " seminar seminargroup group groups section sections skupina seminarniskupina "},
    {Column::points, " points exam exampoints score body "},
    {Column::time, " time submittedat submitted timestamp lastmodifiedsubmission "},
    {Column::moodle_id, " identifier "},
    {Column::grade, " grade "},
    {Column::most_points, " maximumgrade "},
}};

constexpr std::string_view other_id_titles =
    "sid uin uid userid studentno studentnr studentnum studentcode studentidnumber universityid "
    "campusid bannerid emplid personnumber registrationnumber rollnumber rollno matricno "
    "matriculationnumber matrikelnummer matrikelnr matrnr matricola numeroetudiant osobnicislo";
constexpr std::string_view other_login_titles = "netid andrewid sunetid uniqname loginname";

class Titles {
public:
    explicit Titles(const CsvRow& header) {
        for (const CsvCell& cell : header.cells) {
            titles_.push_back(folded(cell.text.substr(0, 100)));
        }
    }

    [[nodiscard]] bool has(std::string_view title) const {
        return std::ranges::count(titles_, title) > 0;
    }

    /// Gives that title's column a meaning that it has only in one system's files.
    void claim(std::string_view title, Column column, TableLayout& layout) {
        if (const auto found = std::ranges::find(titles_, title); found != titles_.end()) {
            layout.columns.emplace(column, found - titles_.begin());
            found->clear();
        }
    }

    void add_usual_meanings(TableLayout& layout) const {
        for (std::size_t i = 0; i < titles_.size(); ++i) {
            for (const auto& [column, known] : column_titles) {
                if (contains(known, ' ' + titles_[i] + ' ') &&
                    !layout.columns.emplace(column, i).second) {
                    layout.rival_columns.emplace(column, i);
                }
            }
        }
    }

private:
    Words titles_;
};

TableLayout layout_by_titles(const CsvRow& header) {
    Titles titles(header);
    TableLayout layout;
    // An instructor's own list would spell these two with a space, or put the id first.
    const bool has_canvas_names =
        (ascii_lower(header.text_at(0)) == "lastname" &&
         ascii_lower(header.text_at(1)) == "firstname") ||
        (titles.has("lastname") && (titles.has("sisuserid") || titles.has("sisloginid")));
    if ((titles.has("student") || has_canvas_names) && titles.has("id") && titles.has("section")) {
        layout.dialect = Dialect::canvas;
        titles.claim("id", Column::canvas_id, layout);
    } else if (titles.has("canvasuserid")) { // Canvas's list of groups.
        titles.claim("canvasuserid", Column::canvas_id, layout);
        titles.claim("userid", Column::id, layout);
        titles.claim("groupname", Column::team, layout);
    } else if (titles.has("identifier") &&
               (titles.has("maximumgrade") || titles.has("lastmodifiedsubmission"))) {
        layout.dialect = Dialect::moodle;
        // Moodle has this column only where students hand in as groups.
        titles.claim("group", Column::team, layout);
        titles.claim("status", Column::status, layout);
        titles.claim("feedbackcomments", Column::feedback, layout);
    }
    titles.add_usual_meanings(layout);
    // These are rarer, and yield to the usual titles.
    for (const std::string_view title : split(other_id_titles, ' ')) {
        titles.claim(title, Column::id, layout);
    }
    for (const std::string_view title : split(other_login_titles, ' ')) {
        titles.claim(title, Column::login, layout);
    }
    titles.claim("student",
                 layout.columns.contains(Column::id) || layout.dialect == Dialect::canvas
                     ? Column::name
                     : Column::id,
                 layout);
    if (layout.dialect != Dialect::moodle) {
        if (auto identifier = layout.columns.extract(Column::moodle_id)) {
            layout.columns.emplace(Column::id, identifier.mapped());
        }
    }
    return layout;
}

/// A notebook from Masaryk University's IS has no header.
TableLayout notebook_layout(std::span<const CsvRow> rows) {
    if (rows.empty() || !std::ranges::all_of(rows, [](const CsvRow& row) {
            return row.cells.size() >= 7 && is_whole_number(row.text_at(0));
        })) {
        return {};
    }
    TableLayout layout{Dialect::is, {{Column::id, 0}, {Column::completion, 5}, {Column::grade, 7}}};
    if (is_whole_number(rows.front().text_at(1))) {
        layout.columns.insert({{Column::last_name, 2}, {Column::first_name, 3}});
    } else {
        layout.columns.emplace(Column::name, 1);
    }
    return layout;
}

} // namespace

TableLayout layout_of(std::span<const CsvRow> rows, char separator) {
    TableLayout best;
    for (std::size_t i = 0; i < std::min(rows.size(), most_title_rows); ++i) {
        TableLayout layout = layout_by_titles(rows[i]);
        layout.first_row = i + 1;
        best = layout.columns.size() > best.columns.size() ? layout : best;
    }
    if (best.dialect != Dialect::plain) {
        return best;
    }
    const bool has_known_titles = best.columns.size() >= 2;
    for (std::size_t i = 0; i + 1 < std::min(rows.size(), most_title_rows); ++i) {
        if (TableLayout worksheet =
                worksheet_layout(rows[i], rows.subspan(i + 1), has_known_titles);
            worksheet.dialect == Dialect::moodle) {
            worksheet.first_row = i + 1;
            return worksheet;
        }
    }
    const TableLayout notebook = !has_known_titles && (separator == ':' || separator == '\t')
                                     ? notebook_layout(rows)
                                     : TableLayout{};
    return notebook.dialect == Dialect::is ? notebook : best;
}

} // namespace espgrade
