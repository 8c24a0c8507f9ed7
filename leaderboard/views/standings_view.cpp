#include "leaderboard/views/standings_view.hpp"

#include "leaderboard/records/feedback_json.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/text_table.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

/// Also gives the CSV its columns.
Json row_json(const Standing& row) {
    const auto& measurement = row.measurement;
    return {{"student", row.student},
            {"name", nullptr},
            {"verdict", row.verdict ? Json(name_of(*row.verdict)) : Json(nullptr)},
            {"provisional", row.provisional},
            {"gevals_per_second", or_null(row.ranked_speed)},
            {"rank", or_null(row.rank)},
            {"working", or_null(row.working)},
            {"efficient", or_null(row.efficient)},
            {"bonus", or_null(row.bonus)},
            {"exam", nullptr},
            {"total", or_null(row.total)},
            {"grade", nullptr},
            {"measured_gevals_per_second",
             measurement ? Json(measurement->speed.gevals_per_second) : Json(nullptr)},
            {"uncertainty", measurement ? Json(measurement->speed.uncertainty) : Json(nullptr)}};
}

Cells row_cells(const Standing& row) {
    const auto points = [](std::optional<double> value) {
        return value ? fmt::format("{:.1f}", *value) : "?";
    };
    return {row.rank ? std::to_string(*row.rank) : "",
            printable(row.student),
            fmt::format("{}{}", row.verdict ? name_of(*row.verdict) : "not judged",
                        row.provisional ? " *" : ""),
            row.ranked_speed ? speed_text(*row.ranked_speed) : "",
            row.measurement ? fmt::format("{:.2f}%", 100 * row.measurement->speed.uncertainty) : "",
            points(row.working),
            points(row.efficient),
            points(row.bonus),
            points(row.total)};
}

} // namespace

std::string standings_table(const Standings& standings) {
    if (standings.rows.empty()) {
        return "Nothing has been graded yet.\n";
    }
    std::string text = printable(standings.setup.device);
    if (standings.yardstick_speed) {
        text += fmt::format(": yardstick {} Gevals/s, ties within {:.1f}%",
                            speed_text(*standings.yardstick_speed), 100 * standings.tie_tolerance);
    }
    std::vector<Cells> lines{
        {"rank", "student", "verdict", "Gevals/s", "±", "working", "efficient", "bonus", "total"}};
    std::ranges::transform(standings.rows, std::back_inserter(lines), row_cells);
    text += "\n\n" + text_table(lines, "rllrrrrrr");
    if (std::ranges::any_of(standings.rows, &Standing::provisional)) {
        text += "\n* Provisional until `espgrade grade` has judged it on the grading device.\n";
    }
    return text;
}

std::string standings_csv(const Standings& standings) {
    std::string text;
    const Json header = row_json({});
    for (const auto& column : header.items()) {
        text += column.key() + ',';
    }
    text.back() = '\n';
    for (const Standing& row : standings.rows) {
        for (const Json& value : row_json(row)) {
            if (!value.is_null()) {
                text += value.is_string() ? csv_field(value.get<std::string>()) : value.dump();
            }
            text += ',';
        }
        text.back() = '\n';
    }
    return text;
}

std::string standings_json(const Standings& standings) {
    Json json{{"device", standings.rows.empty() ? Json(nullptr) : Json(standings.setup.device)},
              {"yardstick_gevals_per_second", or_null(standings.yardstick_speed)},
              {"rows", Json::array()}};
    for (const Standing& row : standings.rows) {
        json["rows"].push_back(row_json(row));
    }
    return json_text(json, 2) + '\n';
}

} // namespace espgrade
