#include "leaderboard/views/points_view.hpp"

#include "leaderboard/rubric/ranking.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace espgrade {
namespace {

std::string explain_correct(const PartStanding& part) {
    const std::optional<Score>& score = part.taken;
    if (!score) {
        return "Nothing that counts was handed in.";
    }
    if (!score->result) {
        return "Not yet judged.";
    }
    const std::string cases = judges_student(score->result->verdict)
                                  ? explain_cases(part, tally_of(part, *score->result))
                                  : "";
    return fmt::format("The verdict on submission {} is {}.{}{}", score->submission,
                       words_for(score->result->verdict), cases.empty() ? "" : " ", cases);
}

std::string explain_mark(const PartStanding& part) {
    if (!part.mark) {
        return "Staff have yet to mark this part.";
    }
    const Mark& mark = *part.mark;
    std::string text =
        mark.comment.empty() ? "Marked by staff." : "Marked by staff: " + mark.comment;
    if (const std::size_t count = mark.line_comments.size(); count > 0) {
        text += fmt::format(" ({} on the code's lines)",
                            count == 1 ? "One comment is" : fmt::format("{} comments are", count));
    }
    return printable(text);
}

std::string without_speed(const Standing& row) {
    if (row.best && row.best->result && row.best->result->is_unranked) {
        return "The timed cases are too short for the clock of the machine that judged it.";
    }
    if (!row.earned(PartKind::speed) || (row.best && row.best->awaits_judgement)) {
        return "Not yet timed on every grading device.";
    }
    return row.verdict() == Verdict::accepted ? "Too slow to be timed."
                                              : "Only an accepted submission is timed.";
}

std::string explain_speed_part(const PartStanding& part, const Standing& row,
                               const Standings& standings) {
    const std::optional<Score>& score = part.taken;
    if (!score || score->speeds.empty()) {
        return without_speed(row);
    }
    if (standings.machines.size() == 1) {
        return explain_speed_points(part, score->speeds.front(), standings.unit);
    }
    std::string text = "The lowest score counts.";
    for (std::size_t i = 0; i < score->speeds.size(); ++i) {
        text += fmt::format(" On {}: {}", printable(standings.machines[i].setup.device),
                            explain_speed_points(part, score->speeds[i], standings.unit));
    }
    return text;
}

std::string without_entry(const Standing& row, const Standings& standings) {
    if (row.is_excluded) {
        return "Taken out of the ranking.";
    }
    if (row.awaits_clock) {
        return "Not ranked yet: the submission has to be timed again, in the same way as the "
               "others in the ranking.";
    }
    if (!row.speed()) {
        return without_speed(row);
    }
    return standings.frozen_at &&
                   std::ranges::any_of(row.scores,
                                       [&](const Score& score) { return row.may_enter(score); })
               ? "No accepted submission was in the ranking when it was made final."
               : "No accepted submission met its deadline.";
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
        return fmt::format(
            "{} Those at or above the mean speed get from {:g} points down to 1, by rank.", place,
            rules.points);
    }
    const double fastest = std::max(standings.fastest_speed, speed);
    const double cap = entry->sum_of(&RatedSpeed::cap);
    const std::string by_speed =
        rules.rule == BonusRule::capped && fastest > cap
            ? fmt::format(
                  "({:g} × {:.3f} of {} {} + {:g} × {:.3f} of the fastest speed in the ranking)",
                  capped_share * rules.points, std::min(speed / cap, 1.0), speed_text(cap),
                  standings.unit, (1 - capped_share) * rules.points, speed / fastest)
            : fmt::format("{:g} × {:.3f} of the fastest speed in the ranking", rules.points,
                          speed / fastest);
    return fmt::format("{} {} × {:.3f} for the thresholds of speed{}.", place, by_speed,
                       threshold_factor(*entry, {0, speed, fastest}, rules),
                       rules.follows_fastest && fastest < entry->sum_of(&RatedSpeed::threshold_base)
                           ? ", measured against the fastest solution"
                           : "");
}

std::string explain_total(const Standing& row, const Rubric& rubric) {
    std::string text =
        row.weight_in_total == 1
            ? "The sum of the parts."
            : fmt::format("The sum of the parts, each times {:g}.", row.weight_in_total);
    if (const std::string caveat = bonus_caveat(rubric.parts); !caveat.empty()) {
        text += ' ' + caveat;
    }
    text += explain_doubts(row.all_doubts());
    if (!row.unclear_hand_ins.empty()) {
        text += fmt::format(" Unclear: submission {}.", fmt::join(row.unclear_hand_ins, ", "));
    }
    return text;
}

std::string explain_lateness(int days, int slip_days, const LatePolicy& late) {
    if (late.last_day && days > *late.last_day) {
        return fmt::format(" It was {} late, and nothing counts that is over {} late.",
                           days_text(days), days_text(*late.last_day));
    }
    const std::string rate = late.percent_per_day ? fmt::format("{:g}%", *late.percent_per_day)
                                                  : fmt::format("{:g} points", late.points_per_day);
    if (slip_days == 0) {
        return fmt::format(" It was {} late, which costs {} a day.", days_text(days), rate);
    }
    return slip_days >= days
               ? fmt::format(" It was {} late, which slip days cover.", days_text(days))
               : fmt::format(" It was {} late. Slip days cover {}, and each further day costs {}.",
                             days_text(days), slip_days, rate);
}

std::string explain_rule(const PartStanding& part, const Standing& row,
                         const Standings& standings) {
    switch (part.kind) {
    case PartKind::correct:
        return explain_correct(part);
    case PartKind::speed:
        return explain_speed_part(part, row, standings);
    case PartKind::contest:
        return explain_bonus(row, standings);
    case PartKind::manual:
        break;
    }
    return explain_mark(part);
}

std::string explain_part(const PartStanding& part, const Standing& row, const Standings& standings,
                         const Rubric& rubric) {
    const std::optional<Score>& score = part.taken;
    std::string text = explain_rule(part, row, standings);
    if (const int days = score ? days_late(*score, part, rubric) : 0;
        score && days > 0 && part.is_automatic() &&
        (score->has_verdict(Verdict::accepted) || share_in(part, *score) > 0)) {
        text += explain_lateness(days, row.slip_days, rubric.late);
    }
    if (score && score->lacks_time) {
        text += " The time of this hand-in is not known.";
    }
    if (const std::optional<Decision>& ruling = part.ruling) {
        text += fmt::format(" That gives {}, which decision {} overrides: {}",
                            points_text(part.earned), ruling->id, printable(ruling->reason));
    }
    return text;
}

std::string why_no_grade(const StudentOutcome& row) {
    if (row.awaits_opening) {
        return "The course is not over yet.";
    }
    if (row.provisional) {
        return "The points are provisional.";
    }
    if (row.lacks_assignments) {
        return "The assignments so far do not have enough points for a grade.";
    }
    return row.can_still_pass ? "The points so far do not pass, but a deadline is still to come."
                              : "The exam has not been taken yet.";
}

PointsLine explain_grade(const StudentOutcome& row, const GradeRules& rules, bool has_bonus) {
    if (!row.grade) {
        return {"grade", "?", why_no_grade(row)};
    }
    const bool is_colloquium = row.person.completion == Completion::colloquium;
    return {
        "grade", row.grade->word,
        fmt::format("The grade is based on {:.1f} points{}. {} takes {:g}{}.", row.grade->points,
                    has_bonus && !row.grade->passes ? ", without those against classmates" : "",
                    is_colloquium ? "Passing by colloquium" : "Passing",
                    is_colloquium ? rules.colloquium_points : rules.bands.back().least_points,
                    has_bonus && row.grade->passes ? ", not counting the points against classmates"
                                                   : "")};
}

} // namespace

std::string points_text(std::optional<double> points) {
    return points ? fmt::format("{:.1f}", *points) : "?";
}

std::string out_of(std::optional<double> points, double most) {
    return fmt::format("{} of {:g}", points_text(points), most);
}

std::string bonus_caveat(std::span<const Part> parts) {
    const Part* contest = contest_among(parts);
    if (contest == nullptr) {
        return "";
    }
    return is_default_part(contest->name)
               ? fmt::format("The {} can improve a grade, but does not count towards passing.",
                             contest->name)
               : fmt::format("The {} points can improve a grade, but do not count towards passing.",
                             contest->name);
}

std::string explain_speed(const RatedSpeed& rated, std::string_view unit) {
    return fmt::format("{0} {1} (± {2:.2f}%), which is {3:.0f}% of the yardstick, the course's own "
                       "tuned solution ({4} {1})",
                       speed_text(rated.speed.value), unit, 100 * rated.speed.uncertainty,
                       100 * rated.speed.value / rated.yardstick, speed_text(rated.yardstick));
}

std::string explain_speed_points(const Part& part, const RatedSpeed& whole, std::string_view unit) {
    const std::vector<RatedSpeed> speeds = speeds_for(part, whole);
    const double earned = round_points(part.most_points * speed_share(part, {&whole, 1}));
    if (!part.is_partial) {
        const RatedSpeed& rated = speeds.front();
        return fmt::format("{}{}. That earns {:.1f} of the {:g} points for \"{}\". They start at "
                           "{} {}, and are full at {}.",
                           part.cases.empty()
                               ? ""
                               : printable(fmt::format("On {}, ", fmt::join(part.cases, " and "))),
                           explain_speed(rated, unit), earned, part.most_points, part.name,
                           speed_text(rated.scale.zero), unit, speed_text(rated.scale.full));
    }
    const double each = part.most_points / static_cast<double>(speeds.size());
    std::string text = fmt::format(
        "The speed earns {:.1f} of the {:g} points for \"{}\", up to {:.3g} for each case.", earned,
        part.most_points, part.name, each);
    for (std::size_t i = 0; i < speeds.size(); ++i) {
        const RatedSpeed& rated = speeds[i];
        const auto percent = [&](double speed) { return 100 * speed / rated.yardstick; };
        text += fmt::format(" {}: {:.0f}% of the yardstick's speed earns {:.3g} (from {:.0f}%, and "
                            "full at {:.0f}%).",
                            printable(part.cases[i]), percent(rated.speed.value),
                            each * rated.scale.share_at(rated.speed.value),
                            percent(rated.scale.zero), percent(rated.scale.full));
    }
    return text;
}

std::string explain_cases(const Part& part, const CaseTally& tally) {
    if (part.cases.empty()) {
        return "";
    }
    if (tally.fails_as_a_whole) {
        return "A program that is missing, does not compile or is not parallel earns nothing on "
               "any case.";
    }
    std::string text = fmt::format("Right on {} of {} case{}", tally.right.size(),
                                   part.cases.size(), part.cases.size() == 1 ? "" : "s");
    if (!tally.wrong.empty()) {
        text += fmt::format("; it fails {}", fmt::join(tally.wrong, ", "));
    }
    if (!tally.not_run.empty()) {
        text += fmt::format("; not run: {}", fmt::join(tally.not_run, ", "));
    }
    text +=
        tally.fails_elsewhere ? ". It fails a further check, which counts as one more case" : "";
    return printable(text) + (part.is_partial || tally.share > 0
                                  ? "."
                                  : ". To earn these points, all of them have to be right.");
}

std::string explain_doubts(const std::set<Doubt>& doubts) {
    std::string text;
    for (const Doubt doubt : doubts) {
        text += fmt::format(" Provisional: {}.", about(doubt).explanation);
    }
    return text;
}

std::vector<PointsLine> explain_outcome(const StudentOutcome& row, PointsLine total,
                                        const GradeRules& rules, bool has_bonus) {
    std::vector<PointsLine> lines;
    if (row.exam) {
        lines.push_back({"exam", out_of(row.exam, rules.exam_points),
                         row.person.completion == Completion::colloquium
                             ? "The exam does not count for a student who finishes by colloquium."
                             : "The last attempt."});
    }
    lines.push_back(std::move(total));
    if (!rules.bands.empty()) {
        lines.push_back(explain_grade(row, rules, has_bonus));
    }
    return lines;
}

std::vector<PointsLine> explain_points(const Standing& row, const Standings& standings,
                                       const Rubric& rubric) {
    std::vector<PointsLine> lines;
    for (const PartStanding& part : row.parts) {
        if (part.is_shown()) {
            lines.push_back({part.name, out_of(part.points(), part.most_points),
                             explain_part(part, row, standings, rubric)});
        }
    }
    std::ranges::move(
        explain_outcome(row, {"total", points_text(row.total()), explain_total(row, rubric)},
                        rubric.grades.value_or(GradeRules{0, {}}),
                        contest_among(rubric.parts) != nullptr),
        std::back_inserter(lines));
    if (rubric.late.slip_days > 0) {
        lines.push_back(
            {"slip days", fmt::format("{} used", row.slip_days),
             fmt::format(
                 "On this assignment. Of {} for the whole course, {} left.", rubric.late.slip_days,
                 row.slip_days_left == 1 ? "1 is" : fmt::format("{} are", row.slip_days_left))});
    }
    return lines;
}

std::string points_text(const std::vector<PointsLine>& lines) {
    std::size_t label_width = 9;
    std::size_t points_width = 10;
    for (const PointsLine& line : lines) {
        label_width = std::max(label_width, display_width(line.label));
        points_width = std::max(points_width, display_width(line.points));
    }
    std::string text;
    for (const auto& [label, points, reason] : lines) {
        text += fmt::format("{:<{}} {:>{}}  {}\n", label, label_width, points, points_width,
                            wrapped(reason, label_width + points_width + 3));
    }
    return text;
}

} // namespace espgrade
