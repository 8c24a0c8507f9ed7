#include "leaderboard/views/points_view.hpp"

#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

std::string explain_working(const Standing& row) {
    const std::optional<Score>& score = row.taken[Part::working];
    if (!score) {
        return "Nothing that counts was handed in.";
    }
    return score->result ? fmt::format("The verdict on submission {} is {}.", score->submission,
                                       name_of(score->result->verdict))
                         : "Not yet judged.";
}

std::string without_speed(const Standing& row) {
    if (!row.earned[Part::efficient]) {
        return "Not yet timed on every grading device.";
    }
    return row.verdict() == Verdict::accepted ? "Too slow to be timed."
                                              : "Only a working submission is timed.";
}

std::string explain_efficient(const Standing& row, const Standings& standings,
                              const Rubric& rubric) {
    const std::optional<Score>& score = row.taken[Part::efficient];
    if (!score || score->speeds.empty()) {
        return without_speed(row);
    }
    if (standings.venues.size() == 1) {
        return explain_efficiency(score->speeds.front(), standings.venues.front(), rubric);
    }
    std::string text = "The lowest score counts.";
    for (std::size_t i = 0; i < score->speeds.size(); ++i) {
        text += fmt::format(" On {}: {}", printable(standings.venues[i].setup.device),
                            explain_efficiency(score->speeds[i], standings.venues[i], rubric));
    }
    return text;
}

std::string explain_bonus(const Standing& row, const Standings& standings, const Rubric& rubric) {
    const std::optional<Score>& entry = row.taken[Part::bonus];
    if (!entry) {
        return row.is_excluded ? "Taken out of the ranking."
               : row.speed()   ? "No working submission met the bonus deadline."
                               : without_speed(row);
    }
    const double speed = row.ranked_speed.value_or(0);
    const std::string place =
        fmt::format("Rank {}, at {} Gevals/s (speeds within {:.1f}% tie).", row.rank.value_or(0),
                    speed_text(speed), 100 * standings.tie_tolerance);
    if (rubric.bonus_rule == BonusRule::by_rank) {
        return fmt::format("{} Entrants at or above the mean speed get {:g} down to 1, by rank.",
                           place, rubric.bonus_points);
    }
    return fmt::format(
        "{} {:g} × {:.3f} of the fastest entrant's speed × {:.3f} of the efficiency points.", place,
        rubric.bonus_points, speed / std::max(standings.fastest_speed, speed),
        efficiency_share(entry->speeds, standings.venues, speed / entry->speed()));
}

std::string adjustments(const Standing& row, Part part, const Rubric& rubric) {
    std::string text;
    const std::optional<Score>& score = row.taken[part];
    if (score && score->has_verdict(Verdict::accepted) && score->days_late[part] > 0) {
        const int days = score->days_late[part];
        text += fmt::format(" It was {} day{} late, at {:g} points a day.", days,
                            days == 1 ? "" : "s", rubric.late_points_per_day);
    }
    if (score && score->lacks_time) {
        text += " It is not known when it was handed in.";
    }
    if (const std::optional<Decision>& ruling = row.overrides[part]) {
        text += fmt::format(" That gives {}, which decision {} overrides: {}",
                            points_text(row.earned[part]), ruling->id, printable(ruling->reason));
    }
    return text;
}

PointsLine explain_grade(const Standing& row, const Rubric& rubric) {
    const bool is_colloquium = row.person.completion == Completion::colloquium;
    if (!row.grade) {
        return {"grade", "?",
                row.provisional ? "The points are provisional." : "The exam is not yet sat."};
    }
    return {"grade", row.grade->word,
            fmt::format("It goes by {:.1f} points{}. {} passes with {:g}, not counting the bonus.",
                        row.grade->points, row.grade->passes ? "" : ", without the bonus",
                        is_colloquium ? "A colloquium" : "An exam student",
                        is_colloquium ? rubric.colloquium_points : rubric.bands.back())};
}

} // namespace

std::string points_text(std::optional<double> points) {
    return points ? fmt::format("{:.1f}", *points) : "?";
}

std::string explain_efficiency(Speed speed, const Venue& venue, const Rubric& rubric) {
    const double own = speed.gevals_per_second;
    const double yardstick = venue.yardstick_speed.value_or(own);
    return fmt::format(
        "{} Gevals/s ± {:.2f}% is {:.0f}% of the yardstick's {}, and earns {:.1f} of {:g} "
        "efficiency points. They start at {} Gevals/s, and {} earns all, which a colloquium needs.",
        speed_text(own), 100 * speed.uncertainty, 100 * own / yardstick, speed_text(yardstick),
        round_points(rubric.efficient_points * venue.scale.share_at(own)), rubric.efficient_points,
        speed_text(venue.scale.zero), speed_text(venue.scale.full));
}

std::vector<PointsLine> explain_points(const Standing& row, const Standings& standings,
                                       const Rubric& rubric) {
    const ByPart<std::string> reasons{{explain_working(row),
                                       explain_efficient(row, standings, rubric),
                                       explain_bonus(row, standings, rubric)}};
    const auto out_of = [](std::optional<double> points, double most) {
        return fmt::format("{} of {:g}", points_text(points), most);
    };
    std::vector<PointsLine> lines;
    lines.reserve(all_parts.size() + 3);
    for (const Part part : all_parts) {
        lines.push_back({std::string(name_of(part)),
                         out_of(row.points(part), rubric.most_points(part)),
                         reasons[part] + adjustments(row, part, rubric)});
    }
    if (row.exam) {
        lines.push_back({"exam", out_of(row.exam, rubric.exam_points),
                         row.person.completion == Completion::colloquium
                             ? "A colloquium does not count it."
                             : "The last attempt."});
    }
    lines.push_back({"total", points_text(row.total()),
                     row.is_outdated ? "Provisional: the cases, flags or limits have changed since."
                     : row.provisional
                         ? "Provisional: a submission awaits the grading device, or its time."
                         : "The sum of the parts."});
    lines.push_back(explain_grade(row, rubric));
    return lines;
}

std::string points_text(const std::vector<PointsLine>& lines) {
    std::string text;
    for (const auto& [label, points, reason] : lines) {
        const std::string start = fmt::format("{:<9} {:>10}  ", label, points);
        text += start + wrapped(reason, start.size()) + '\n';
    }
    return text;
}

std::vector<std::string> outgrown_overrides(const Standings& standings) {
    std::vector<std::string> warnings;
    for (const Standing& row : standings.rows) {
        for (const Part part : all_parts) {
            const std::optional<Decision>& ruling = row.overrides[part];
            if (ruling && row.earned[part] > std::max(ruling->points, ruling->earned)) {
                warnings.push_back(fmt::format(
                    "{} has since earned {} {} points, but decision {} holds them at {:.1f}",
                    row.student(), points_text(row.earned[part]), name_of(part), ruling->id,
                    ruling->points));
            }
        }
    }
    return warnings;
}

} // namespace espgrade
