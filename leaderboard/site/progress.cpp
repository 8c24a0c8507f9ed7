#include "leaderboard/site/progress.hpp"

namespace espgrade {

std::vector<Milestone> progress_of(const Standings& ranking, const Site& site) {
    std::map<std::string_view, const Standing*> entrants;
    for (const Standing& row : ranking.rows) {
        if (row.rank && !site.leaves_out(row.student())) {
            entrants[row.student()] = &row;
        }
    }
    std::map<absl::CivilDay, std::vector<std::pair<std::string_view, double>>> by_day;
    for (const SubmissionHistory& submission : site.history.submissions) {
        const auto entrant = entrants.find(submission.student);
        if (entrant == entrants.end() || submission.is_void) {
            continue;
        }
        const Deadlines& deadlines = entrant->second->deadlines;
        const Score score = score_of(submission, ranking.venues, deadlines, site.rubric);
        if (score.measurement && score.days_late[Part::bonus] == 0) {
            const UnixTime time =
                hand_in_time(submission.times, site.rubric).value_or(submission.received_at);
            by_day[absl::CivilDay(site.rubric.calendar.local(time))].emplace_back(
                submission.student, score.speed());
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
