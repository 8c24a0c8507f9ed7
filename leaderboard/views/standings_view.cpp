#include "leaderboard/views/standings_view.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/points_view.hpp"
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

/// One text, so that it fits a cell of the CSV too.
std::string doubt_names(const Standing& row) {
    std::string names;
    for (const Doubt doubt : row.all_doubts()) {
        names.append(names.empty() ? "" : " ").append(name_of(doubt));
    }
    return names;
}

Json row_json(const Standing& row, const std::string& unit) {
    const std::optional<Speed> speed = row.speed();
    const std::optional<Verdict> verdict = row.verdict();
    const Json measured = speed ? Json(speed->value) : Json(nullptr);
    Json json{{"student", row.student()},
              {"name", row.person.name.empty() ? Json(nullptr) : Json(row.person.name)},
              {"verdict", verdict ? Json(name_of(*verdict)) : Json(nullptr)},
              {"provisional", row.provisional},
              {"rank", or_null(row.rank)}};
    for (const PartStanding& part : row.parts) {
        json[part.name] = or_null(part.points());
    }
    json.update(
        {{"exam", or_null(row.exam)},
         {"total", or_null(row.total())},
         {"grade", row.grade ? Json(row.grade->word) : Json(nullptr)},
         {"uncertainty", speed ? Json(speed->uncertainty) : Json(nullptr)},
         {"outdated", row.is_outdated},
         {"submission", row.best ? Json(row.best->submission) : Json(nullptr)},
         {"doubts", doubt_names(row)},
         {"team", row.person.team_name().empty() ? Json(nullptr) : Json(row.person.team_name())},
         {"speed", row.ranked_speed ? Json(*row.ranked_speed) : measured},
         {"measured_speed", measured},
         {"unit", unit}});
    return json;
}

Json rows_json(const Standings& standings) {
    Json rows = Json::array();
    for (const Standing& row : standings.rows) {
        rows.push_back(row_json(row, standings.unit));
    }
    return rows;
}

Cells row_cells(const Standing& row) {
    const std::optional<Speed> speed = row.speed();
    Cells cells{row.rank ? std::to_string(*row.rank) : "",
                printable(row.student()),
                printable(row.person.name),
                printable(row.person.team_name()),
                fmt::format("{}{}", row.verdict_name(), row.provisional ? " *" : ""),
                speed ? speed_text(row.ranked_speed.value_or(speed->value)) : "",
                speed ? fmt::format("{:.2f}%", 100 * speed->uncertainty) : ""};
    for (const PartStanding& part : row.parts) {
        cells.push_back(points_text(part.points()));
    }
    cells.insert(cells.end(), {row.exam ? points_text(row.exam) : "", points_text(row.total()),
                               row.grade ? row.grade->word : ""});
    return cells;
}

std::string footnotes(const Standings& standings) {
    std::map<Doubt, std::vector<std::string_view>> students;
    for (const Standing& row : standings.rows) {
        for (const Doubt doubt : row.all_doubts()) {
            students[doubt].push_back(row.student());
        }
    }
    std::string text = fmt::format("\n{}\n", bonus_caveat);
    for (const auto& [doubt, ids] : students) {
        constexpr std::size_t most_named = 5;
        const std::size_t named = std::min(ids.size(), most_named);
        const std::string line =
            fmt::format("* Provisional ({}{}): {}. To settle it: {}.",
                        fmt::join(std::span(ids).first(named), ", "),
                        named < ids.size() ? fmt::format(" and {} more", ids.size() - named) : "",
                        about(doubt).explanation, about(doubt).remedy);
        text += wrapped(printable(line), 2) + '\n';
    }
    return text;
}

std::string state_of(const Standing& row, std::string_view unit) {
    const std::optional<Speed> speed = row.speed();
    return fmt::format("{}{}{}", row.verdict_name(),
                       speed ? fmt::format(" at {} {}", speed_text(speed->value), printable(unit))
                             : "",
                       row.rank ? fmt::format(", rank {}", *row.rank) : "");
}

/// Empty where it is the decision that was just made.
std::string reason_for_change(const Standing& then, const Standing& now, std::string_view unit) {
    if (state_of(then, unit) != state_of(now, unit)) {
        return fmt::format("  was {}; is {}\n", state_of(then, unit), state_of(now, unit));
    }
    const auto is_same = [&](auto field) {
        return std::ranges::equal(then.parts, now.parts, {}, field, field);
    };
    return is_same(&PartStanding::earned) || !is_same(&PartStanding::deadline)
               ? ""
               : "  the yardstick, a classmate's speed or the submission that counts has changed\n";
}

/// Empty if their points are the same.
std::string change_of(const Standing& then, const Standing& now, std::string_view unit) {
    std::vector<std::string> changes;
    const auto compare = [&](std::string_view label, std::optional<double> before,
                             std::optional<double> after) {
        if (before != after) {
            changes.push_back(
                fmt::format("{} {} → {}", label, points_text(before), points_text(after)));
        }
    };
    for (std::size_t i = 0; i < now.parts.size(); ++i) {
        compare(now.parts[i].name, then.parts.at(i).points(), now.parts[i].points());
    }
    compare("exam", then.exam, now.exam);
    // A colloquium does not count the exam.
    if (then.person.completion != now.person.completion) {
        compare("total", then.total(), now.total());
    }
    return changes.empty()
               ? ""
               : fmt::format("{}: {}\n{}", printable(now.student()), fmt::join(changes, ", "),
                             reason_for_change(then, now, unit));
}

bool has_any_points(const Standing& row) {
    return row.exam > 0 || std::ranges::any_of(row.parts, [](const PartStanding& part) {
               return part.points() > 0;
           });
}

std::string all_points(const Standing& row) {
    std::vector<std::string> parts;
    parts.reserve(row.parts.size());
    for (const PartStanding& part : row.parts) {
        parts.push_back(fmt::format("{} {}", part.name, points_text(part.points())));
    }
    return fmt::format("{}{}", fmt::join(parts, ", "),
                       row.exam ? ", exam " + points_text(row.exam) : "");
}

} // namespace

std::string standings_table(const Standings& standings) {
    if (standings.rows.empty()) {
        return "Nothing has been graded yet.\n";
    }
    std::string text = printable(standings.devices());
    if (const std::optional<double> yardstick = standings.yardstick_speed()) {
        text += fmt::format(": yardstick {} {}, ties within {:.1f}%{}", speed_text(*yardstick),
                            printable(standings.unit), 100 * standings.tie_tolerance,
                            standings.frozen_at ? "; the ranking is final" : "");
    }
    Cells header{"rank", "student", "name", "team", "verdict", printable(standings.unit), "±"};
    std::ranges::transform(standings.parts, std::back_inserter(header), &Part::name);
    header.insert(header.end(), {"exam", "total", "grade"});
    std::vector<Cells> lines{header};
    std::ranges::transform(standings.rows, std::back_inserter(lines), row_cells);
    text += (text.empty() ? "" : "\n\n") +
            text_table(lines, "rllllrr" + std::string(standings.parts.size(), 'r') + "rrl");
    return text + footnotes(standings);
}

std::string standings_csv(const Standings& standings) {
    return objects_as_csv(row_json(blank_row(standings.parts), ""), rows_json(standings));
}

std::string standings_json(const Standings& standings) {
    return json_text(
               {{"device", standings.devices().empty() ? Json(nullptr) : Json(standings.devices())},
                {"frozen", standings.frozen_at.has_value()},
                {"rows", rows_json(standings)},
                {"yardstick_speed", or_null(standings.yardstick_speed())},
                {"unit", standings.unit}},
               2) +
           '\n';
}

std::string point_changes(const Standings& before, const Standings& after) {
    std::map<std::string_view, const Standing*> earlier;
    for (const Standing& row : before.rows) {
        earlier[row.student()] = &row;
    }
    std::string text;
    for (const Standing& now : after.rows) {
        if (const auto then = earlier.extract(now.student())) {
            text += change_of(*then.mapped(), now, after.unit);
        } else if (has_any_points(now)) {
            text += fmt::format("{}: is now listed, with {}\n", printable(now.student()),
                                all_points(now));
        }
    }
    for (const auto& [student, then] : earlier) {
        if (has_any_points(*then)) {
            text += fmt::format("{}: is no longer listed, and had {}\n", printable(student),
                                all_points(*then));
        }
    }
    return text;
}

std::string changes_text(const Standings& before, const Standings& after) {
    const std::string text = point_changes(before, after);
    return text.empty() ? "Nobody's points change.\n" : text;
}

} // namespace espgrade
