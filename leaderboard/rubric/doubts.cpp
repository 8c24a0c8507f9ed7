#include "leaderboard/rubric/standings_steps.hpp"

#include "leaderboard/rubric/ranking.hpp"

namespace espgrade {
namespace {

using UnclearHandIns = std::map<std::string, std::vector<const SubmissionHistory*>>;

/// By each student whose work it may hold: hand-ins from which no solution could be taken, and
/// files that fit several namesakes and that none of them has been given since.
UnclearHandIns unclear_hand_ins(const History& history) {
    std::set<std::string_view> claimed;
    for (const SubmissionHistory& submission : history.submissions) {
        if (!history.roster.is_stranger(submission.student)) {
            claimed.insert(submission.digest);
        }
    }
    UnclearHandIns unclear;
    for (const SubmissionHistory& submission : history.submissions) {
        const std::string_view digest = submission.digest;
        if (submission.is_void || submission.problem.starts_with(no_solution_problem) ||
            (digest.starts_with(unclaimed_digest_prefix) &&
             claimed.contains(digest.substr(unclaimed_digest_prefix.size())))) {
            continue;
        }
        if (!submission.problem.empty()) {
            for (const std::string& student : submission.students()) {
                unclear[student].push_back(&submission);
            }
        } else if (!claimed.contains(digest)) {
            for (const std::string& student : history.roster.matches(submission.student)) {
                unclear[student].push_back(&submission);
            }
        }
    }
    return unclear;
}

void doubt_unclear(const SubmissionHistory& hand_in, const Standings& standings,
                   const Rubric& rubric, Standing& row) {
    constexpr UnixTime one_day = UnixTime{24} * 3600;
    const Score unclear = score_of(hand_in, standings.machines, row.deadlines, rubric);
    const ByPart<int>& late = unclear.days_late;
    for (const Part part : all_parts) {
        // The instructor settles it by grading the right file under the hand-in's own time.
        const bool is_replaced = std::ranges::any_of(row.scores, [&](const Score& score) {
            return score.submission > hand_in.id && !score.has_verdict(Verdict::missing) &&
                   score.days_late[part] <= late[part] &&
                   (std::ranges::all_of(hand_in.times, &HandInTime::is_marked_late) ||
                    score.handed_in_at < unclear.handed_in_at + one_day);
        });
        const bool is_shut_out =
            part == Part::bonus && (late[part] > 0 || row.is_excluded || standings.frozen_at);
        if (!is_replaced && !is_shut_out && !row.overrides[part] &&
            after_penalty(rubric.most_points(part), late[part], rubric) > row.earned[part]) {
            row.doubts[part].insert(Doubt::unclear);
            row.unclear_hand_ins.insert(hand_in.id);
        }
    }
}

/// What the part would get if the speed were `factor` times as high.
double points_at(double factor, Part part, const Score& score, const Standing& row,
                 const Standings& standings, const Rubric& rubric) {
    if (part == Part::efficient) {
        return after_penalty(rubric.efficient_points * efficiency_share(score.speeds, factor),
                             score.days_late[part], rubric);
    }
    const double speed = row.ranked_speed.value_or(0) * factor;
    // The leader keeps the lead, and a speed that strays by less than a tie's width keeps its tie.
    const bool keeps_share = row.rank == 1 || std::abs(factor - 1) <= standings.tie_tolerance;
    const double fastest =
        keeps_share ? standings.fastest_speed * factor : std::max(standings.fastest_speed, speed);
    return rank_and_bonus(score, {0, speed, fastest, row.earned[part].value_or(0)}, standings.rules)
        .bonus;
}

void doubt_speed(Part part, const Standings& standings, const Rubric& rubric, Standing& row) {
    constexpr double most_movement = 1;
    const std::optional<Score>& score = row.taken[part];
    if (!score || !score->measurement) {
        return;
    }
    // A freeze takes the speeds as they are.
    if (score->measurement->result <= standings.last_frozen_result && standings.frozen_at) {
        return;
    }
    if (!score->measurement->interleaved) {
        row.doubts[part].insert(Doubt::timed_once);
    }
    // After a freeze, nothing but a regrade could settle it, so a regrade does.
    const double uncertainty =
        standings.frozen_at && score->is_regraded ? 0 : score->measured().uncertainty;
    const double points = points_at(1, part, *score, row, standings, rubric);
    for (const double factor : {1 - uncertainty, 1 + uncertainty}) {
        const double moved = points_at(factor, part, *score, row, standings, rubric);
        if (round_points(std::abs(moved - points)) > most_movement) {
            row.doubts[part].insert(Doubt::uncertain);
        }
    }
}

void doubt_part(Part part, bool is_due, Standing& row) {
    const auto add_if = [&](bool holds, Doubt doubt) {
        if (holds) {
            row.doubts[part].insert(doubt);
        }
    };
    add_if(std::ranges::any_of(row.scores, &Score::awaits_judgement), Doubt::unjudged);
    add_if(std::ranges::any_of(row.scores, &Score::lacks_time), Doubt::no_time);
    add_if(row.is_outdated, Doubt::outdated);
    add_if(row.awaits_clock && part == Part::bonus, Doubt::other_clock);
    add_if(!is_due && row.verdict() != Verdict::accepted, Doubt::not_yet_due);
}

} // namespace

bool is_open(Part part, const Standing& row, UnixTime now, const Rubric& rubric) {
    const std::optional<UnixTime> deadline = row.deadlines[part];
    return deadline && now <= *deadline + UnixTime{60} * rubric.grace_minutes &&
           std::ranges::all_of(row.scores,
                               [&](const Score& score) { return score.days_late[part] == 0; });
}

void add_doubts(const History& history, const Rubric& rubric, Standings& standings) {
    UnclearHandIns unclear = unclear_hand_ins(history);
    for (Standing& row : standings.rows) {
        for (const SubmissionHistory* hand_in : unclear[row.student()]) {
            doubt_unclear(*hand_in, standings, rubric, row);
        }
        for (const Part part : all_parts) {
            const bool is_due = !is_open(part, row, history.read_at, rubric) ||
                                (part == Part::bonus && standings.frozen_at);
            if (!is_due) {
                standings.open_parts.insert(part);
            }
            if (row.overrides[part] || !row.shows(part, rubric)) {
                continue;
            }
            doubt_part(part, is_due, row);
            if (part != Part::working) {
                doubt_speed(part, standings, rubric, row);
            }
        }
        row.provisional = !row.all_doubts().empty();
    }
}

} // namespace espgrade
