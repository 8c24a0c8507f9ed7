#include "leaderboard/exports/exported_points.hpp"
#include "leaderboard/records/feedback_json.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/points_view.hpp"
#include "leaderboard/views/result_view.hpp"
#include "leaderboard/views/warnings.hpp"
#include <fmt/format.h>
#include <functional>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

std::optional<double> settled_points(const Standing& row, Part part) {
    return row.doubts[part].empty() ? row.points(part) : std::nullopt;
}

std::optional<double> points_for(const Standing& row, ExportPart part) {
    const std::optional<double> working = settled_points(row, Part::working);
    const std::optional<double> efficient = settled_points(row, Part::efficient);
    switch (part) {
    case ExportPart::working:
        return working;
    case ExportPart::efficient:
        return efficient;
    case ExportPart::project:
        return working && efficient ? std::optional(round_points(*working + *efficient))
                                    : std::nullopt;
    case ExportPart::bonus:
        return row.grade && !row.grade->passes ? 0 : settled_points(row, Part::bonus);
    case ExportPart::final:
        break;
    }
    return row.grade ? std::optional(row.grade->points) : std::nullopt;
}

std::string_view why_left_out(const Standing& row, ExportPart part) {
    if (part == ExportPart::final && !row.exam && row.person.completion != Completion::colloquium &&
        std::ranges::none_of(row.all_doubts(), lacks_a_fact)) {
        return "left out, as they have yet to sit the exam";
    }
    return row.provisional ? "left out, as their points are provisional"
                           : "left out, as they can still pass on time";
}

bool covers(ExportPart exported, Part part) {
    return exported == ExportPart::final || name_of(exported) == name_of(part) ||
           (exported == ExportPart::project && part != Part::bonus);
}

Json export_row(const Standing& row, ExportPart part) {
    Json json{{"student", row.student()},
              {"name", row.person.name},
              {"email", row.person.email},
              {"points", or_null(points_for(row, part))},
              {"provisional", row.provisional}};
    if (part == ExportPart::final) {
        json.update({{"grade", row.grade ? Json(row.grade->word) : Json(nullptr)},
                     {"working", or_null(points_for(row, ExportPart::working))},
                     {"efficient", or_null(points_for(row, ExportPart::efficient))},
                     {"bonus", or_null(points_for(row, ExportPart::bonus))},
                     {"exam", or_null(row.exam)}});
    }
    return json;
}

Json export_rows(const Standings& standings, ExportPart part) {
    std::map<std::string_view, const Standing*> by_student;
    for (const Standing& row : standings.rows) {
        by_student[row.student()] = &row;
    }
    Json rows = Json::array();
    for (const auto& [student, row] : by_student) {
        rows.push_back(export_row(*row, part));
    }
    return rows;
}

} // namespace

ExportedPoints exported_points(const Standings& standings, const Rubric& rubric, ExportPart part) {
    ExportedPoints exported{part, {}, stale_record_warnings(standings, rubric)};
    std::map<std::string_view, std::vector<std::string_view>> remarks;
    for (const Standing& row : standings.rows) {
        const std::optional<double> points = points_for(row, part);
        if (!points) {
            remarks[why_left_out(row, part)].push_back(row.student());
            continue;
        }
        exported.points[row.student()] = *points;
        if (part == ExportPart::bonus && !row.grade && *points > 0) {
            remarks["have yet to pass, and must not pass by this bonus"].push_back(row.student());
        }
    }
    for (const auto& [remark, students] : remarks) {
        exported.warnings.push_back(fmt::format("{}: {}", remark, fmt::join(students, ", ")));
    }
    for (const Part open : standings.open_parts) {
        if (covers(part, open)) {
            exported.warnings.push_back(fmt::format(
                "the {} deadline is still to come, so points can still rise", name_of(open)));
        }
    }
    if (!standings.frozen_at && (part == ExportPart::bonus || part == ExportPart::final)) {
        exported.warnings.emplace_back(
            "the bonus can still change; `espgrade freeze` makes it final");
    }
    return exported;
}

std::optional<double> points_so_far(Standing row, ExportPart part) {
    for (std::set<Doubt>& doubts : row.doubts.values) {
        std::erase_if(doubts, std::not_fn(lacks_a_fact));
    }
    return points_for(row, part);
}

std::string points_csv(const Standings& standings, const ExportedPoints& exported) {
    return for_spreadsheets(
        objects_as_csv(export_row({}, exported.part), export_rows(standings, exported.part)));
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
    for (const Part part : all_parts) {
        earned += covers(exported, part) ? row.points(part).value_or(0) : 0;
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
        const Part part = enum_named<Part>(line.label).value_or(Part::bonus);
        if (part == Part::bonus) {
            continue;
        }
        Json test{{"name", line.label}, {"output", line.reason}, {"visibility", "visible"}};
        test["score"] = row.points(part).value_or(0);
        test["max_score"] = rubric.most_points(part);
        if (row.points(part)) {
            test["status"] = row.points(part) > 0 ? "passed" : "failed";
        }
        json["tests"].push_back(test);
    }
    if (const std::optional<Speed> speed = row.speed()) {
        json["leaderboard"].push_back(
            {{"name", rubric.unit}, {"value", speed->value}, {"order", "desc"}});
    }
    return json_text(json, 2) + '\n';
}

} // namespace espgrade
