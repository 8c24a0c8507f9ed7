#include "leaderboard/views/warnings.hpp"

#include "leaderboard/rubric/ranking.hpp"
#include "leaderboard/views/points_view.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

void warn_of_override(const Standing& row, Part part, const Rubric& rubric,
                      std::vector<std::string>& warnings) {
    const std::optional<Decision>& ruling = row.overrides[part];
    if (!ruling) {
        return;
    }
    if (row.earned[part] > std::max(ruling->points, ruling->earned)) {
        warnings.push_back(fmt::format(
            "{} has since earned {} {} points, but decision {} holds them at {:.1f}", row.student(),
            points_text(row.earned[part]), name_of(part), ruling->id, ruling->points));
    }
    if (ruling->points > rubric.most_points(part)) {
        warnings.push_back(fmt::format(
            "decision {} gives {} {:.1f} {} points, but the maximum is now {:g}", ruling->id,
            row.student(), ruling->points, name_of(part), rubric.most_points(part)));
    }
}

} // namespace

std::vector<std::string> stale_record_warnings(const Standings& standings, const Rubric& rubric) {
    std::vector<std::string> warnings;
    std::set<SubmissionId> timeless;
    for (const Standing& row : standings.rows) {
        for (const Score& score : row.scores) {
            if (score.lacks_time && row.provisional && timeless.insert(score.submission).second) {
                warnings.push_back(fmt::format(
                    "submission {0} of {1} may be late, and its time is unknown. To settle it: "
                    "espgrade grade --submission {0} --submitted-at 'YYYY-MM-DD HH:MM'",
                    score.submission, row.student()));
            }
        }
        for (const Part part : all_parts) {
            warn_of_override(row, part, rubric, warnings);
        }
        if (row.exam > rubric.exam_points) {
            warnings.push_back(fmt::format("{} has {} exam points, but the maximum is now {:g}",
                                           row.student(), points_text(row.exam),
                                           rubric.exam_points));
        }
    }
    if (standings.rules != rubric.bonus_rules()) {
        warnings.emplace_back("[bonus] has changed since the ranking was made final, and has no "
                              "effect until the freeze is withdrawn");
    }
    return warnings;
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
        if (const std::optional<Score>& entry = row.taken[Part::bonus]) {
            const TiePosition placing{0, row.ranked_speed.value_or(0), standings.fastest_speed};
            most_gained = std::max(most_gained, rank_and_bonus(*entry, placing, capped).bonus -
                                                    row.earned[Part::bonus].value_or(0));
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
