#include "leaderboard/views/points_view.hpp"

#include "leaderboard/rubric/ranking.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

std::string explain_correct(const std::optional<Score>& score) {
    if (!score) {
        return "Nothing that counts was handed in.";
    }
    return score->result ? fmt::format("The verdict on submission {} is {}.", score->submission,
                                       name_of(score->result->verdict))
                         : "Not yet judged.";
}

std::string without_speed(const Standing& row) {
    if (row.best && row.best->result && row.best->result->is_unranked) {
        return "The timed cases are too short for the clock of the machine that judged it.";
    }
    if (!row.earned(PartKind::speed)) {
        return "Not yet timed on every grading device.";
    }
    return row.verdict() == Verdict::accepted ? "Too slow to be timed."
                                              : "Only a working submission is timed.";
}

std::string explain_speed(const std::optional<Score>& score, const Standing& row,
                          const Standings& standings, const Rubric& rubric) {
    if (!score || score->speeds.empty()) {
        return without_speed(row);
    }
    if (standings.machines.size() == 1) {
        return explain_efficiency(score->speeds.front(), rubric);
    }
    std::string text = "The lowest score counts.";
    for (std::size_t i = 0; i < score->speeds.size(); ++i) {
        text += fmt::format(" On {}: {}", printable(standings.machines[i].setup.device),
                            explain_efficiency(score->speeds[i], rubric));
    }
    return text;
}

std::string without_entry(const Standing& row, const Standings& standings) {
    if (row.is_excluded) {
        return "Taken out of the ranking.";
    }
    if (row.awaits_clock) {
        return "It awaits a timing by the ranking's clock.";
    }
    if (!row.speed()) {
        return without_speed(row);
    }
    return standings.frozen_at &&
                   std::ranges::any_of(row.scores,
                                       [&](const Score& score) { return row.may_enter(score); })
               ? "No working submission was in the ranking when it was made final."
               : "No working submission met the bonus deadline.";
}

std::string explain_bonus(const Standing& row, const Standings& standings) {
    const std::optional<Score>& entry = row.entry;
    if (!entry) {
        return without_entry(row, standings);
    }
    const BonusRules& rules = standings.rules;
    const double speed = row.ranked_speed.value_or(0);
    const std::string place = fmt::format(
        "{} {}, at {} {} (speeds within {:.1f}% tie).", standings.frozen_at ? "Final rank" : "Rank",
        row.rank.value_or(0), speed_text(speed), standings.unit, 100 * standings.tie_tolerance);
    if (rules.rule == BonusRule::by_rank) {
        return fmt::format("{} Entrants at or above the mean speed get {:g} down to 1, by rank.",
                           place, rules.points);
    }
    const double fastest = std::max(standings.fastest_speed, speed);
    const double cap = entry->sum_of(&RatedSpeed::cap);
    const std::string by_speed =
        rules.rule == BonusRule::capped && fastest > cap
            ? fmt::format("({:g} × {:.3f} of {} {} + {:g} × {:.3f} of the fastest entrant's speed)",
                          capped_share * rules.points, std::min(speed / cap, 1.0), speed_text(cap),
                          standings.unit, (1 - capped_share) * rules.points, speed / fastest)
            : fmt::format("{:g} × {:.3f} of the fastest entrant's speed", rules.points,
                          speed / fastest);
    return fmt::format("{} {} × {:.3f} of the efficiency points{}.", place, by_speed,
                       threshold_factor(*entry, {0, speed, fastest}, rules),
                       rules.follows_fastest && fastest < entry->sum_of(&RatedSpeed::threshold_base)
                           ? ", measured against the fastest entrant"
                           : "");
}

std::string explain_total(const Standing& row) {
    std::string text = fmt::format("The sum of the parts. {}", bonus_caveat);
    for (const Doubt doubt : row.all_doubts()) {
        text += fmt::format(" Provisional: {}.", about(doubt).explanation);
    }
    if (!row.unclear_hand_ins.empty()) {
        text += fmt::format(" Unclear: submission {}.", fmt::join(row.unclear_hand_ins, ", "));
    }
    return text;
}

std::string explain_part(const PartStanding& part, const Standing& row, const Standings& standings,
                         const Rubric& rubric) {
    const std::optional<Score>& score = part.taken;
    std::string text = part.kind == PartKind::correct ? explain_correct(score)
                       : part.kind == PartKind::speed ? explain_speed(score, row, standings, rubric)
                                                      : explain_bonus(row, standings);
    if (const int days = score ? days_late(*score, part, rubric) : 0;
        score && days > 0 && part.kind != PartKind::contest &&
        score->has_verdict(Verdict::accepted)) {
        text += fmt::format(" It was {} day{} late, at {:g} points a day.", days,
                            days == 1 ? "" : "s", rubric.late_points_per_day);
    }
    if (score && score->lacks_time) {
        text += " It is not known when it was handed in.";
    }
    if (const std::optional<Decision>& ruling = part.ruling) {
        text += fmt::format(" That gives {}, which decision {} overrides: {}",
                            points_text(part.earned), ruling->id, printable(ruling->reason));
    }
    return text;
}

PointsLine explain_grade(const Standing& row, const Rubric& rubric) {
    const bool is_colloquium = row.person.completion == Completion::colloquium;
    if (!row.grade) {
        return {"grade", "?",
                row.provisional ? "The points are provisional."
                : row.can_still_pass
                    ? "The points so far do not pass, but a deadline is still to come."
                    : "The exam is not yet sat."};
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

std::string explain_efficiency(const RatedSpeed& rated, const Rubric& rubric) {
    const double own = rated.speed.value;
    const std::string speed = fmt::format(
        "{} {} ± {:.2f}% is {:.0f}% of the yardstick's {}", speed_text(own), rubric.unit,
        100 * rated.speed.uncertainty, 100 * own / rated.yardstick, speed_text(rated.yardstick));
    if (rubric.speed_points() == 0) {
        return speed + '.';
    }
    return fmt::format(
        "{}, and earns {:.1f} of {:g} efficiency points. They start at {} {}, and are full at {}.",
        speed, round_points(rubric.speed_points() * rated.scale.share_at(own)),
        rubric.speed_points(), speed_text(rated.scale.zero), rubric.unit,
        speed_text(rated.scale.full));
}

std::vector<PointsLine> explain_points(const Standing& row, const Standings& standings,
                                       const Rubric& rubric) {
    const auto out_of = [](std::optional<double> points, double most) {
        return fmt::format("{} of {:g}", points_text(points), most);
    };
    std::vector<PointsLine> lines;
    for (const PartStanding& part : row.parts) {
        if (part.is_shown()) {
            lines.push_back({part.name, out_of(part.points(), part.most_points),
                             explain_part(part, row, standings, rubric)});
        }
    }
    if (row.exam) {
        lines.push_back({"exam", out_of(row.exam, rubric.exam_points),
                         row.person.completion == Completion::colloquium
                             ? "A colloquium does not count it."
                             : "The last attempt."});
    }
    lines.push_back({"total", points_text(row.total()), explain_total(row)});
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

} // namespace espgrade
