#include "leaderboard/views/totals_view.hpp"

#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/standings_view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

/// The fields that a CSV file has too. A row without work gives the columns.
Json totals_row(const CourseRow& row, const CourseTotals& totals) {
    Json json{{"student", row.student()},
              {"name", text_or_null(row.person.name)},
              {"provisional", row.provisional}};
    for (std::size_t i = 0; i < totals.assignments.size(); ++i) {
        json[points_column(totals.assignments[i].name)] =
            row.work.empty() ? Json(nullptr) : or_null(row.work[i]->sum_of_parts());
    }
    if (totals.grades.exam_points > 0) {
        json["exam"] = or_null(row.exam);
    }
    json.update({{"total", or_null(row.total)},
                 {"grade", text_or_null(row.grade_word())},
                 {"doubts", doubt_names(row.doubts)}});
    if (totals.slip_days() > 0) {
        json["slip_days_left"] = row.slip_days_left;
    }
    return json;
}

/// That of the first assignment with a contest. Empty in a course without grades.
std::string caveat_of(const CourseTotals& totals, Reader reader) {
    for (const CountedAssignment& assignment : totals.assignments) {
        const Rubric& rubric = *assignment.rubric;
        if (contest_among(rubric.parts) != nullptr && !totals.grades.bands.empty() &&
            (reader == Reader::staff || rubric.is_open_at(totals.made_at))) {
            return bonus_caveat(rubric.parts);
        }
    }
    return "";
}

PointsLine assignment_line(const Standing& own, const CountedAssignment& assignment, UnixTime now) {
    const Rubric& rubric = *assignment.rubric;
    std::vector<std::string> parts;
    for (const PartStanding& part : own.parts) {
        if (part.is_shown()) {
            parts.push_back(fmt::format("{} {}", part.name, points_text(part.points())));
        }
    }
    std::string text = fmt::format("{}: {}.", printable(assignment.title), fmt::join(parts, ", "));
    if (rubric.weight != 1) {
        text += fmt::format(" It counts {:g} times in the total.", rubric.weight);
    }
    if (!rubric.is_open_at(now)) {
        text += fmt::format(" It opens on {}, and counts from then.",
                            rubric.calendar.text(rubric.opens));
    } else if (own.provisional) {
        text += " Provisional.";
    }
    return {assignment.name, out_of(own.sum_of_parts(), rubric.most_points()), text};
}

} // namespace

std::string points_cell(const CourseRow& row, std::size_t assignment, const CourseTotals& totals) {
    const Standing& own = *row.work.at(assignment);
    return totals.assignments[assignment].rubric->is_open_at(totals.made_at)
               ? points_text(own.sum_of_parts()) + (own.provisional ? "*" : "")
               : "not open";
}

std::string slip_days_text(const CourseRow& row, const CourseTotals& totals) {
    std::vector<std::string> used;
    for (std::size_t i = 0; i < row.work.size(); ++i) {
        if (const int days = row.work[i]->slip_days; days > 0) {
            used.push_back(fmt::format("{} for {}", days, totals.assignments[i].name));
        }
    }
    return fmt::format("{}", fmt::join(used, ", "));
}

std::string totals_table(const CourseTotals& totals) {
    if (totals.rows.empty()) {
        return "Nothing has been graded yet.\n";
    }
    Cells header{"student", "name"};
    for (const CountedAssignment& assignment : totals.assignments) {
        const double weight = assignment.rubric->weight;
        header.push_back(weight == 1 ? assignment.name
                                     : fmt::format("{} ×{:g}", assignment.name, weight));
    }
    header.insert(header.end(), {"exam", "total", "grade", "slip days"});
    std::vector<Cells> lines{header};
    DoubtedStudents doubted;
    for (const CourseRow& row : totals.rows) {
        Cells& cells =
            lines.emplace_back(Cells{printable(row.student()), printable(row.person.name)});
        for (std::size_t i = 0; i < row.work.size(); ++i) {
            cells.push_back(points_cell(row, i, totals));
        }
        cells.insert(cells.end(), {row.exam ? points_text(row.exam) : "", points_text(row.total),
                                   row.grade_word(), slip_days_text(row, totals)});
        for (const Doubt doubt : row.doubts) {
            doubted[doubt].push_back(row.student());
        }
    }
    return text_table(lines, "ll" + std::string(totals.assignments.size(), 'r') + "rrll") +
           footnotes(caveat_of(totals, Reader::staff), doubted);
}

std::string totals_csv(const CourseTotals& totals) {
    Json rows = Json::array();
    for (const CourseRow& row : totals.rows) {
        rows.push_back(totals_row(row, totals));
    }
    return objects_as_csv(totals_row({}, totals), rows);
}

std::string totals_json(const CourseTotals& totals) {
    Json rows = Json::array();
    for (const CourseRow& row : totals.rows) {
        Json& json = rows.emplace_back(totals_row(row, totals));
        for (std::size_t i = 0; i < row.work.size(); ++i) {
            const std::string& name = totals.assignments[i].name;
            json["assignments"][name] = or_null(row.work[i]->sum_of_parts());
            if (totals.slip_days() > 0) {
                json["slip_days"][name] = row.work[i]->slip_days;
            }
        }
    }
    return json_text({{"rows", std::move(rows)}}, 2) + '\n';
}

std::vector<PointsLine> explain_totals(const CourseRow& row, const CourseTotals& totals,
                                       Reader reader) {
    std::vector<PointsLine> lines;
    for (std::size_t i = 0; i < row.work.size(); ++i) {
        const CountedAssignment& assignment = totals.assignments[i];
        if (reader == Reader::staff || assignment.rubric->is_open_at(totals.made_at)) {
            lines.push_back(assignment_line(*row.work[i], assignment, totals.made_at));
        }
    }
    const std::string caveat = caveat_of(totals, reader);
    const std::string reason = fmt::format("The sum of the above.{}{}{}", caveat.empty() ? "" : " ",
                                           caveat, explain_doubts(row.doubts));
    std::ranges::move(explain_outcome(row, {"total", points_text(row.total), reason}, totals.grades,
                                      !caveat.empty()),
                      std::back_inserter(lines));
    if (const int all = totals.slip_days(); all > 0) {
        const std::string used = slip_days_text(row, totals);
        lines.push_back({"slip days", fmt::format("{} of {} left", row.slip_days_left, all),
                         used.empty() ? "None has been used." : fmt::format("Used: {}.", used)});
    }
    return lines;
}

} // namespace espgrade
