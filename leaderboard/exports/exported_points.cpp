#include "leaderboard/exports/exported_points.hpp"
#include "leaderboard/views/cases_view.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/result_view.hpp"
#include "leaderboard/views/standings_view.hpp"
#include "leaderboard/views/warnings.hpp"
#include <fmt/format.h>
#include <functional>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

bool covers(ExportPart exported, const Part& part) {
    return exported == ExportPart::final || exported == ExportPart::total ||
           exported.name == part.name ||
           (exported == ExportPart::project && part.kind != PartKind::contest);
}

std::optional<double> points_for(const Standing& row, ExportPart exported) {
    if (exported == ExportPart::final) {
        return row.grade ? std::optional(row.grade->points) : std::nullopt;
    }
    double sum = 0;
    for (const PartStanding& part : row.parts) {
        const bool is_forfeit = part.kind == PartKind::contest && row.passes == false;
        if (covers(exported, part) && !is_forfeit) {
            const std::optional<double> points = part.points();
            if (!points || !part.doubts.empty()) {
                return std::nullopt;
            }
            sum += *points;
        }
    }
    return round_points(sum);
}

std::string_view why_left_out(const StudentOutcome& row, const std::set<Doubt>& doubts,
                              bool needs_exam) {
    if (row.awaits_opening) {
        return "left out, as an assignment has yet to open";
    }
    if (needs_exam && !row.exam && row.person.completion != Completion::colloquium &&
        std::ranges::none_of(doubts, lacks_a_fact)) {
        return "left out, as they have yet to sit the exam";
    }
    return row.provisional         ? "left out, as their points are provisional"
           : row.lacks_assignments ? "left out, as they have no grade"
                                   : "left out, as they can still pass on time";
}

/// By remark, the students whom it is about.
using ExportRemarks = std::map<std::string_view, std::vector<std::string_view>>;

void add_remarks(const ExportRemarks& remarks, ExportedPoints& exported) {
    for (const auto& [remark, students] : remarks) {
        exported.warnings.push_back(fmt::format("{}: {}", remark, fmt::join(students, ", ")));
    }
}

Json person_fields(const StudentOutcome& row, std::optional<double> points) {
    return {{"student", row.student()},
            {"name", row.person.name},
            {"email", row.person.email},
            {"points", or_null(points)},
            {"provisional", row.provisional}};
}

Json export_row(const Standing& row, const Standings& standings, ExportPart part) {
    Json json = person_fields(row, points_for(row, part));
    if (part == ExportPart::final) {
        json["grade"] = text_or_null(row.grade_word());
    }
    if (part == ExportPart::final || part == ExportPart::total) {
        for (const Part& one : row.parts) {
            json[points_column(one.name)] = or_null(points_for(row, {one.name}));
        }
    }
    if (part == ExportPart::final && lists_exam(standings)) {
        json["exam"] = or_null(row.exam);
    }
    return json;
}

/// A row without work gives the columns.
Json export_row(const CourseRow& row, const CourseTotals& totals) {
    Json json = person_fields(row, row.grade ? std::optional(row.grade->points) : std::nullopt);
    json["grade"] = text_or_null(row.grade_word());
    for (std::size_t i = 0; i < totals.assignments.size(); ++i) {
        json[points_column(totals.assignments[i].name)] =
            row.work.empty() ? Json(nullptr) : or_null(points_for(*row.work[i], ExportPart::total));
    }
    if (totals.grades.exam_points > 0) {
        json["exam"] = or_null(row.exam);
    }
    return json;
}

/// In the order of the students' ids.
template <class Table, class... More> Json export_rows(const Table& table, More... more) {
    std::map<std::string_view, Json> by_student;
    for (const auto& row : table.rows) {
        by_student[row.student()] = export_row(row, table, more...);
    }
    Json rows = Json::array();
    for (auto& [student, row] : by_student) {
        rows.push_back(std::move(row));
    }
    return rows;
}

Json gradescope_test(const CaseLine& line) {
    Json test{{"name", "case " + line.name},
              {"output", line.time.empty()
                             ? line.outcome
                             : fmt::format("{}; one call takes {}", line.outcome, line.time)},
              {"visibility", "visible"}};
    if (judges_student(line.verdict.value_or(Verdict::needs_gpu))) {
        test["status"] = line.verdict == Verdict::accepted ? "passed" : "failed";
    }
    return test;
}

} // namespace

ExportedPoints exported_points(const Standings& standings, const Rubric& rubric, ExportPart part) {
    ExportedPoints exported{part, {}, stale_record_warnings(standings, rubric)};
    const bool has_bonus = std::ranges::any_of(rubric.parts, [&](const Part& one) {
        return &one == contest_among(rubric.parts) && covers(part, one);
    });
    ExportRemarks remarks;
    for (const Standing& row : standings.rows) {
        const std::optional<double> points = points_for(row, part);
        if (!points) {
            remarks[why_left_out(row, row.all_doubts(),
                                 part == ExportPart::final && standings.has_exam())]
                .push_back(row.student());
            continue;
        }
        exported.points[row.student()] = *points;
        if (has_bonus && !row.passes && *points > 0) {
            remarks["have yet to pass, and their points against classmates must not count towards "
                    "passing"]
                .push_back(row.student());
        }
    }
    add_remarks(remarks, exported);
    for (const Part& open : rubric.parts) {
        if (standings.open_parts.contains(open.name) && covers(part, open)) {
            exported.warnings.push_back(fmt::format(
                "the {} deadline is still to come, so points can still rise", open.name));
        }
    }
    if (!standings.frozen_at && has_bonus) {
        exported.warnings.push_back(
            fmt::format("the {} points can still change; `espgrade freeze` makes them final",
                        contest_among(rubric.parts)->name));
    }
    return exported;
}

ExportedPoints exported_points(const CourseTotals& totals) {
    ExportedPoints exported;
    ExportRemarks remarks;
    for (const CourseRow& row : totals.rows) {
        warn_of_outcome(row, totals.grades, exported.warnings);
        if (row.grade) {
            exported.points[row.student()] = row.grade->points;
        } else {
            remarks[why_left_out(row, row.doubts, totals.grades.exam_points > 0)].push_back(
                row.student());
        }
    }
    add_remarks(remarks, exported);
    for (const auto& [name, title, rubric, standings] : totals.assignments) {
        if (!standings->open_parts.empty()) {
            exported.warnings.push_back(
                fmt::format("a deadline of {} is still to come, so points can still rise", name));
        }
        if (!standings->frozen_at && contest_among(rubric->parts) != nullptr) {
            exported.warnings.push_back(
                fmt::format("the ranking of {0} can still change; `espgrade freeze --assignment "
                            "{0}` makes it final",
                            name));
        }
    }
    return exported;
}

std::string points_csv(const CourseTotals& totals) {
    return for_spreadsheets(objects_as_csv(export_row({}, totals), export_rows(totals)));
}

std::string points_json(const CourseTotals& totals) {
    return json_text({{"part", name_of(ExportPart::final)}, {"rows", export_rows(totals)}}, 2) +
           '\n';
}

std::optional<double> points_so_far(Standing row, ExportPart part) {
    for (PartStanding& one : row.parts) {
        std::erase_if(one.doubts, std::not_fn(lacks_a_fact));
    }
    return points_for(row, part);
}

std::string points_csv(const Standings& standings, const ExportedPoints& exported) {
    return for_spreadsheets(
        objects_as_csv(export_row(blank_row(standings.parts), standings, exported.part),
                       export_rows(standings, exported.part)));
}

std::string points_json(const Standings& standings, const ExportedPoints& exported) {
    return json_text(
               {{"part", name_of(exported.part)}, {"rows", export_rows(standings, exported.part)}},
               2) +
           '\n';
}

std::string gradescope_results(const Standing& row, const Standings& standings,
                               const Rubric& rubric, ExportPart exported, const Result& result) {
    // Without a score, Gradescope takes the autograder for broken.
    const std::optional<double> score = points_so_far(row, exported);
    double earned = 0;
    for (const PartStanding& part : row.parts) {
        earned += covers(exported, part) ? part.points().value_or(0) : 0;
    }
    const std::string caveat = score || row.scores.empty()
                                   ? ""
                                   : "The score is provisional: it has only the points that are "
                                     "known so far.\n\n";
    Json json{{"score", score.value_or(round_points(earned))},
              {"output", caveat + result_text(without_flags(result), Colour::off)},
              {"output_format", "text"},
              {"tests", Json::array()},
              {"leaderboard", Json::array()}};
    for (const PointsLine& line : explain_points(row, standings, rubric)) {
        const auto part = std::ranges::find(row.parts, line.label, &Part::name);
        if (part == row.parts.end() || part->kind == PartKind::contest) {
            continue;
        }
        Json test{{"name", line.label}, {"output", line.reason}, {"visibility", "visible"}};
        test["score"] = part->points().value_or(0);
        test["max_score"] = part->most_points;
        if (part->points()) {
            test["status"] = part->points() > 0 ? "passed" : "failed";
        }
        json["tests"].push_back(test);
    }
    for (const CaseResult& one : result.cases) {
        if (one.verdict) {
            json["tests"].push_back(gradescope_test(line_of(one)));
        }
    }
    if (const std::optional<Speed> speed = row.speed()) {
        json["leaderboard"].push_back(
            {{"name", rubric.unit}, {"value", speed->value}, {"order", "desc"}});
    }
    return json_text(json, 2) + '\n';
}

} // namespace espgrade
