#include "leaderboard/site/charts.hpp"

namespace espgrade {

std::vector<Milestone> progress_of(const Standings& ranking, const Site& site) {
    std::map<absl::CivilDay, std::vector<std::pair<std::string_view, double>>> by_day;
    for (const Standing* entrant : ranking.entrants()) {
        const Standing& row = *entrant;
        const std::optional<Score>& entry = row.entry;
        if (!entry || site.leaves_out(row)) {
            continue;
        }
        const Score& ranked = *entry;
        // A faster submission than the entry is not in the ranking, as after a freeze.
        for (const Score& score : row.scores) {
            if (score.submission == ranked.submission ||
                (row.may_enter(score) && score.speed() <= ranked.speed())) {
                by_day[absl::CivilDay(site.rubric.calendar.local(score.handed_in_at))].emplace_back(
                    row.student(), score.speed());
            }
        }
    }

    std::vector<Milestone> milestones;
    std::map<std::string_view, double> best_so_far;
    for (const auto& [day, entries] : by_day) {
        for (const auto& [student, speed] : entries) {
            best_so_far[student] = std::max(best_so_far[student], speed);
        }
        std::vector<double> speeds(best_so_far.size());
        std::ranges::transform(best_so_far, speeds.begin(),
                               [](const auto& entry) { return entry.second; });
        milestones.push_back({static_cast<double>(day - absl::CivilDay()),
                              absl::FormatCivilTime(day), std::ranges::max(speeds),
                              median(speeds)});
    }
    return milestones;
}

} // namespace espgrade
