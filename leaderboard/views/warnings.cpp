#include "leaderboard/views/warnings.hpp"

#include "leaderboard/rubric/ranking.hpp"
#include "leaderboard/views/points_view.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

void warn_of_given_points(const Standing& row, const PartStanding& part,
                          std::vector<std::string>& warnings) {
    if (part.mark && part.mark->points > part.most_points) {
        warnings.push_back(
            fmt::format("{} has a mark of {:.1f} for {}, but the maximum is now {:g}",
                        row.student(), part.mark->points, part.name, part.most_points));
    }
    const std::optional<Decision>& ruling = part.ruling;
    if (!ruling) {
        return;
    }
    if (part.earned > std::max(ruling->points, ruling->earned)) {
        warnings.push_back(fmt::format(
            "{} has since earned {} {} points, but decision {} holds them at {:.1f}", row.student(),
            points_text(part.earned), part.name, ruling->id, ruling->points));
    }
    if (ruling->points > part.most_points) {
        warnings.push_back(
            fmt::format("decision {} gives {} {:.1f} {} points, but the maximum is now {:g}",
                        ruling->id, row.student(), ruling->points, part.name, part.most_points));
    }
}

} // namespace

void warn_of_outcome(const StudentOutcome& row, const GradeRules& rules,
                     std::vector<std::string>& warnings) {
    if (row.exam > rules.exam_points) {
        warnings.push_back(fmt::format("{} has {} exam points, but the maximum is now {:g}",
                                       row.student(), points_text(row.exam), rules.exam_points));
    }
    const std::string too_few = "no grades are given, as even all points would not pass. Add the "
                                "remaining assignments, or lower the points under [grades]";
    if (row.lacks_assignments && std::ranges::count(warnings, too_few) == 0) {
        warnings.push_back(too_few);
    }
}

std::vector<std::string> held_mark_warnings(const Standings& standings) {
    std::vector<std::string> warnings;
    for (std::size_t i = 0; i < standings.parts.size(); ++i) {
        const auto held = std::ranges::count_if(
            standings.rows, [&](const Standing& row) { return row.parts[i].has_held_mark; });
        if (held > 0) {
            warnings.push_back(fmt::format(
                "{} held back for {}, and not counted; `espgrade release` makes them count",
                held == 1 ? "1 mark is" : fmt::format("{} marks are", held),
                standings.parts[i].name));
        }
    }
    return warnings;
}

std::vector<std::string> stale_record_warnings(const Standings& standings, const Rubric& rubric) {
    std::vector<std::string> warnings = held_mark_warnings(standings);
    std::set<SubmissionId> timeless;
    std::set<std::string> placeholder_teams;
    for (const Standing& row : standings.rows) {
        if (const std::string team = row.person.team_name();
            !team.empty() && is_team_placeholder(team)) {
            placeholder_teams.insert(team);
        }
        for (const Score& score : row.scores) {
            if (score.lacks_time && row.provisional && timeless.insert(score.submission).second) {
                warnings.push_back(fmt::format(
                    "submission {0} of {1} may be late, and its time is unknown. To settle it: "
                    "espgrade grade --submission {0} --submitted-at 'YYYY-MM-DD HH:MM'",
                    score.submission, row.student()));
            }
        }
        for (const PartStanding& part : row.parts) {
            warn_of_given_points(row, part, warnings);
        }
        if (rubric.grades) {
            warn_of_outcome(row, *rubric.grades, warnings);
        }
    }
    for (const std::string& team : placeholder_teams) {
        warnings.push_back(fmt::format("the members of team '{}' share their points, but that "
                                       "looks like no team at all. If so, withdraw "
                                       "the import of that list, and read it again",
                                       team));
    }
    BonusRules configured = rubric.bonus_rules();
    configured.follows_fastest = standings.rules.follows_fastest;
    if (standings.rules != configured) {
        const Part* contest = contest_among(rubric.parts);
        warnings.push_back(
            fmt::format("{} has changed since the ranking was made final, and has no "
                        "effect until the freeze is withdrawn",
                        contest != nullptr ? '[' + contest->name + ']' : "the contest"));
    }
    return warnings;
}

std::string threshold_advice(const Standings& standings, const Rubric& rubric) {
    const auto part = std::ranges::find(rubric.parts, PartKind::speed, &Part::kind);
    if (part == rubric.parts.end() || part->most_points == 0) {
        return "";
    }
    const Score* fastest = nullptr;
    for (const Standing& row : standings.rows) {
        for (const Score& score : row.scores) {
            if (speed_share(*part, score.speeds) > 0) {
                return "";
            }
            if (score.measurement && (fastest == nullptr || score.share() > fastest->share())) {
                fastest = &score;
            }
        }
    }
    if (fastest == nullptr) {
        return "";
    }
    const RatedSpeed rated = speeds_for(*part, fastest->speeds.front()).front();
    return fmt::format(
        "Nobody earns any of the {0:g} {1} points for speed: the fastest solution reaches "
        "{2:.1f}% of the yardstick, and the points start at {3:.1f}%. To lower that, edit the "
        "thresholds under [{1}] in the settings; nothing has to be judged again.",
        part->most_points, part->name, 100 * fastest->share(),
        100 * rated.scale.zero / rated.yardstick);
}

std::string capped_rule_advice(const Standings& standings) {
    constexpr double least_share_gained = 0.2;
    if (standings.frozen_at || standings.rules.rule != BonusRule::proportional) {
        return "";
    }
    BonusRules capped = standings.rules;
    capped.rule = BonusRule::capped;
    double most_gained = 0;
    for (const Standing& row : standings.rows) {
        if (const std::optional<Score>& entry = row.entry) {
            const TiePosition placing{0, row.ranked_speed.value_or(0), standings.fastest_speed};
            most_gained = std::max(most_gained, rank_and_bonus(*entry, placing, capped).bonus -
                                                    row.earned(PartKind::contest).value_or(0));
        }
    }
    if (most_gained == 0 || most_gained < least_share_gained * capped.points) {
        return "";
    }
    return fmt::format(
        "{0} is far ahead of the yardstick, which costs classmates up to {1:.1f} {2} "
        "points. With rule = \"capped\" under [{2}], they would keep those.",
        standings.rows.front().student(), most_gained, contest_among(standings.parts)->name);
}

} // namespace espgrade
