#include "leaderboard/views/points_view.hpp"

#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

std::string part_line(std::string_view part, std::optional<double> points, double most,
                      const std::string& reason) {
    const std::string label = fmt::format("{:<9} {:>4} of {:<3g} ", part,
                                          points ? fmt::format("{:.1f}", *points) : "?", most);
    return label + wrapped(reason, label.size()) + '\n';
}

std::string without_speed(const Standing& row) {
    if (!row.efficient) {
        return "Not yet timed on the grading device.";
    }
    return row.verdict == Verdict::accepted ? "Too slow to be timed."
                                            : "Only a working submission is timed.";
}

std::string explain_bonus(int rank, double speed, const Standings& standings,
                          const Rubric& rubric) {
    const std::string place = fmt::format(
        "Rank {} of {}, at {} Gevals/s (speeds within {:.1f}% tie).", rank,
        std::ranges::count_if(standings.rows, [](const auto& row) { return row.rank.has_value(); }),
        speed_text(speed), 100 * standings.tie_tolerance);
    if (rubric.bonus_rule == BonusRule::by_rank) {
        return fmt::format("{} Entrants at or above the mean speed get {:g} down to 1, by rank.",
                           place, rubric.bonus_points);
    }
    return fmt::format(
        "{} {:g} × {:.3f} of the fastest entrant's speed × {:.3f} of the efficiency points.", place,
        rubric.bonus_points, speed / standings.rows.front().ranked_speed.value_or(speed),
        efficiency_scale(rubric, standings.yardstick_speed.value_or(0)).share_at(speed));
}

} // namespace

std::string explain_efficiency(Speed speed, double yardstick_speed, const Rubric& rubric) {
    const EfficiencyScale scale = efficiency_scale(rubric, yardstick_speed);
    const double own = speed.gevals_per_second;
    return fmt::format(
        "{} Gevals/s ± {:.2f}% is {:.0f}% of the yardstick's {}, and earns {:.1f} of "
        "{:g} efficiency points. They start at {} Gevals/s, and {} earns all, which a colloquium "
        "needs.",
        speed_text(own), 100 * speed.uncertainty, 100 * own / yardstick_speed,
        speed_text(yardstick_speed), round_points(rubric.efficient_points * scale.share_at(own)),
        rubric.efficient_points, speed_text(scale.zero), speed_text(scale.full));
}

std::string explain_points(const Standing& row, const Standings& standings, const Rubric& rubric) {
    const std::string working =
        row.verdict ? fmt::format("The verdict is {}.", name_of(*row.verdict)) : "Not yet judged.";
    const std::string efficient =
        row.measurement && standings.yardstick_speed
            ? explain_efficiency(row.measurement->speed, *standings.yardstick_speed, rubric)
            : without_speed(row);
    const std::string bonus = row.rank && row.ranked_speed
                                  ? explain_bonus(*row.rank, *row.ranked_speed, standings, rubric)
                                  : without_speed(row);
    return part_line("working", row.working, rubric.working_points, working) +
           part_line("efficient", row.efficient, rubric.efficient_points, efficient) +
           part_line("bonus", row.bonus, rubric.bonus_points, bonus) +
           part_line("total", row.total,
                     rubric.working_points + rubric.efficient_points + rubric.bonus_points,
                     row.provisional ? "Provisional: a submission awaits the grading device."
                                     : "The sum of the parts.");
}

} // namespace espgrade
