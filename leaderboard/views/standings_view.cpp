#include "leaderboard/views/standings_view.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/points_view.hpp"
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

/// The fields that a CSV file has too.
Json row_json(const Standing& row, const Standings& standings) {
    const std::optional<Speed> speed = row.speed();
    const std::optional<Verdict> verdict = row.verdict();
    const Json measured = speed ? Json(speed->value) : Json(nullptr);
    Json json{{"student", row.student()},
              {"name", text_or_null(row.person.name)},
              {"verdict", verdict ? Json(name_of(*verdict)) : Json(nullptr)},
              {"provisional", row.provisional},
              {"rank", or_null(row.rank)}};
    for (const PartStanding& part : row.parts) {
        json[points_column(part.name)] = or_null(part.points());
    }
    if (lists_exam(standings)) {
        json["exam"] = or_null(row.exam);
    }
    json.update({{"total", or_null(row.total())},
                 {"grade", text_or_null(row.grade_word())},
                 {"uncertainty", speed ? Json(speed->uncertainty) : Json(nullptr)},
                 {"outdated", row.is_outdated},
                 {"submission", row.best ? Json(row.best->submission) : Json(nullptr)},
                 {"doubts", doubt_names(row.all_doubts())},
                 {"team", text_or_null(row.person.team_name())},
                 {"speed", row.ranked_speed ? Json(*row.ranked_speed) : measured},
                 {"measured_speed", measured},
                 {"unit", standings.unit}});
    if (standings.has_slip_days) {
        json.update({{"slip_days", row.slip_days}, {"slip_days_left", row.slip_days_left}});
    }
    return json;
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
        cells.push_back(part.is_shown() ? points_text(part.points()) : "");
    }
    cells.insert(cells.end(), {row.slip_days > 0 ? std::to_string(row.slip_days) : "",
                               row.exam ? points_text(row.exam) : "", points_text(row.total()),
                               row.grade_word()});
    return cells;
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
    const auto automatic_points = [](const PartStanding& part) {
        return part.kind == PartKind::manual ? std::nullopt : part.earned;
    };
    return is_same(automatic_points) || !is_same(&PartStanding::deadline) ||
                   then.slip_days != now.slip_days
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
    if (then.slip_days != now.slip_days) {
        changes.push_back(fmt::format("slip days {} → {}", then.slip_days, now.slip_days));
    }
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

std::string points_column(const std::string& name) {
    constexpr std::string_view fields =
        " student name email verdict provisional rank points parts assignments exam total grade "
        "uncertainty outdated submission doubts team speed measured_speed unit slip_days "
        "slip_days_left ";
    return fields.find(' ' + name + ' ') == std::string_view::npos ? name : name + "_points";
}

std::string doubt_names(const std::set<Doubt>& doubts) {
    std::string names;
    for (const Doubt doubt : doubts) {
        names.append(names.empty() ? "" : " ").append(name_of(doubt));
    }
    return names;
}

std::string footnotes(const std::string& caveat, const DoubtedStudents& students) {
    std::string text = caveat.empty() ? "" : caveat + '\n';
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
    return text.empty() ? "" : '\n' + text;
}

bool lists_exam(const Standings& standings) {
    return standings.has_exam() ||
           (standings.grades &&
            std::ranges::equal(standings.parts, default_parts(), {}, &Part::name, &Part::name));
}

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
    header.insert(header.end(), {"slip days", "exam", "total", "grade"});
    std::vector<Cells> lines{header};
    std::ranges::transform(standings.rows, std::back_inserter(lines), row_cells);
    text += (text.empty() ? "" : "\n\n") +
            text_table(lines, "rllllrr" + std::string(standings.parts.size(), 'r') + "rrrl");
    DoubtedStudents doubted;
    for (const Standing& row : standings.rows) {
        for (const Doubt doubt : row.all_doubts()) {
            doubted[doubt].push_back(row.student());
        }
    }
    return text + footnotes(bonus_caveat(standings.parts), doubted);
}

std::string standings_csv(const Standings& standings) {
    Json rows = Json::array();
    for (const Standing& row : standings.rows) {
        rows.push_back(row_json(row, standings));
    }
    return objects_as_csv(row_json(blank_row(standings.parts), standings), rows);
}

std::string standings_json(const Standings& standings, const std::string& name) {
    Json rows = Json::array();
    for (const Standing& row : standings.rows) {
        Json& json = rows.emplace_back(row_json(row, standings));
        for (const PartStanding& part : row.parts) {
            json["parts"][part.name] = or_null(part.points());
        }
        if (standings.grades) {
            json["assignments"][name] = or_null(row.sum_of_parts());
        }
    }
    return json_text({{"device", text_or_null(standings.devices())},
                      {"frozen", standings.frozen_at.has_value()},
                      {"rows", std::move(rows)},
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

std::string or_no_change(const std::string& changes) {
    return changes.empty() ? "Nobody's points change.\n" : changes;
}

std::string exam_changes(std::span<const CourseRow> before, std::span<const CourseRow> after) {
    std::map<std::string_view, std::optional<double>> earlier;
    for (const CourseRow& row : before) {
        earlier[row.student()] = row.exam;
    }
    std::string text;
    for (const CourseRow& row : after) {
        if (const std::optional<double> then = earlier[row.student()]; then != row.exam) {
            text += fmt::format("{}: exam {} → {}\n", printable(row.student()), points_text(then),
                                points_text(row.exam));
        }
    }
    return text;
}

} // namespace espgrade
