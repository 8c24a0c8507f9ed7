#include "leaderboard/exports/exported_points.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/result_view.hpp"
#include "leaderboard/views/warnings.hpp"
#include <fmt/format.h>
#include <functional>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

bool covers(ExportPart exported, const Part& part) {
    return exported == ExportPart::final || exported.name == part.name ||
           (exported == ExportPart::project && part.kind != PartKind::contest);
}

std::optional<double> points_for(const Standing& row, ExportPart exported) {
    if (exported == ExportPart::final) {
        return row.grade ? std::optional(row.grade->points) : std::nullopt;
    }
    double sum = 0;
    for (const PartStanding& part : row.parts) {
        const bool is_forfeit = part.kind == PartKind::contest && row.grade && !row.grade->passes;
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

std::string_view why_left_out(const Standing& row, ExportPart part) {
    if (part == ExportPart::final && !row.exam && row.person.completion != Completion::colloquium &&
        std::ranges::none_of(row.all_doubts(), lacks_a_fact)) {
        return "left out, as they have yet to sit the exam";
    }
    return row.provisional ? "left out, as their points are provisional"
                           : "left out, as they can still pass on time";
}

Json export_row(const Standing& row, ExportPart part) {
    Json json{{"student", row.student()},
              {"name", row.person.name},
              {"email", row.person.email},
              {"points", or_null(points_for(row, part))},
              {"provisional", row.provisional}};
    if (part == ExportPart::final) {
        json["grade"] = row.grade ? Json(row.grade->word) : Json(nullptr);
        for (const Part& one : row.parts) {
            json[one.name] = or_null(points_for(row, {one.name}));
        }
        json["exam"] = or_null(row.exam);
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
    const bool has_bonus = std::ranges::any_of(rubric.parts, [&](const Part& one) {
        return one.kind == PartKind::contest && covers(part, one);
    });
    std::map<std::string_view, std::vector<std::string_view>> remarks;
    for (const Standing& row : standings.rows) {
        const std::optional<double> points = points_for(row, part);
        if (!points) {
            remarks[why_left_out(row, part)].push_back(row.student());
            continue;
        }
        exported.points[row.student()] = *points;
        if (has_bonus && !row.grade && *points > 0) {
            remarks["have yet to pass, and must not pass by this bonus"].push_back(row.student());
        }
    }
    for (const auto& [remark, students] : remarks) {
        exported.warnings.push_back(fmt::format("{}: {}", remark, fmt::join(students, ", ")));
    }
    for (const Part& open : rubric.parts) {
        if (standings.open_parts.contains(open.name) && covers(part, open)) {
            exported.warnings.push_back(fmt::format(
                "the {} deadline is still to come, so points can still rise", open.name));
        }
    }
    if (!standings.frozen_at && has_bonus) {
        exported.warnings.emplace_back(
            "the bonus can still change; `espgrade freeze` makes it final");
    }
    return exported;
}

std::optional<double> points_so_far(Standing row, ExportPart part) {
    for (PartStanding& one : row.parts) {
        std::erase_if(one.doubts, std::not_fn(lacks_a_fact));
    }
    return points_for(row, part);
}

std::string points_csv(const Standings& standings, const ExportedPoints& exported) {
    return for_spreadsheets(objects_as_csv(export_row(blank_row(standings.parts), exported.part),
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
    if (const std::optional<Speed> speed = row.speed()) {
        json["leaderboard"].push_back(
            {{"name", rubric.unit}, {"value", speed->value}, {"order", "desc"}});
    }
    return json_text(json, 2) + '\n';
}

} // namespace espgrade
