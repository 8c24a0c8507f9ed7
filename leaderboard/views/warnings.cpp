#include "leaderboard/views/warnings.hpp"

#include "leaderboard/rubric/ranking.hpp"
#include "leaderboard/views/points_view.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

void warn_of_override(const Standing& row, const PartStanding& part,
                      std::vector<std::string>& warnings) {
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

std::vector<std::string> stale_record_warnings(const Standings& standings, const Rubric& rubric) {
    std::vector<std::string> warnings;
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
            warn_of_override(row, part, warnings);
        }
        if (row.exam > rubric.exam_points) {
            warnings.push_back(fmt::format("{} has {} exam points, but the maximum is now {:g}",
                                           row.student(), points_text(row.exam),
                                           rubric.exam_points));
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
        warnings.emplace_back("[bonus] has changed since the ranking was made final, and has no "
                              "effect until the freeze is withdrawn");
    }
    return warnings;
}

std::string threshold_advice(const Standings& standings, const Rubric& rubric) {
    const Score* fastest = nullptr;
    for (const Standing& row : standings.rows) {
        for (const Score& score : row.scores) {
            if (efficiency_share(score.speeds) > 0) {
                return "";
            }
            if (score.measurement && (fastest == nullptr || score.share() > fastest->share())) {
                fastest = &score;
            }
        }
    }
    if (fastest == nullptr || rubric.speed_points() == 0) {
        return "";
    }
    return fmt::format(
        "Nobody earns any of the {:g} efficiency points for speed: the fastest solution reaches "
        "{:.1f}% of the yardstick, and the points start at {:.1f}%. To lower that, edit the "
        "thresholds under [efficient] in course.toml; nothing has to be judged again.",
        rubric.speed_points(), 100 * fastest->share(),
        100 * fastest->speeds.front().scale.zero / fastest->speeds.front().yardstick);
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
        "{} is far ahead of the yardstick, which costs classmates up to {:.1f} bonus "
        "points. With rule = \"capped\" under [bonus], they would keep those.",
        standings.rows.front().student(), most_gained);
}

} // namespace espgrade
