#include "leaderboard/rubric/standings_steps.hpp"

#include "leaderboard/rubric/ranking.hpp"

namespace espgrade {
namespace {

using UnclearHandIns = std::map<std::string, std::vector<const SubmissionHistory*>>;

/// Hand-ins from which no solution could be taken, and files that fit several namesakes and that
/// none of them has been given since. Each is listed under every student whose work it may hold.
UnclearHandIns unclear_hand_ins(const History& history) {
    std::vector<const SubmissionHistory*> suspects;
    std::vector<std::string_view> claimed; // The digests of the known students' files.
    for (const SubmissionHistory& submission : history.submissions) {
        const bool is_stranger = history.roster.is_stranger(submission.student);
        if (!is_stranger) {
            claimed.push_back(submission.digest);
        }
        if ((is_stranger || !submission.problem.empty()) && !submission.is_void &&
            !submission.problem.starts_with(no_solution_problem)) {
            suspects.push_back(&submission);
        }
    }
    if (!suspects.empty()) {
        std::ranges::sort(claimed);
    }
    UnclearHandIns unclear;
    for (const SubmissionHistory* suspect : suspects) {
        std::string_view digest = suspect->digest;
        const bool is_stand_in = digest.starts_with(unclaimed_digest_prefix);
        digest.remove_prefix(is_stand_in ? unclaimed_digest_prefix.size() : 0);
        const bool has_file = suspect->problem.empty();
        if ((is_stand_in || has_file) && std::ranges::binary_search(claimed, digest)) {
            continue;
        }
        for (const std::string& student :
             has_file ? history.roster.matches(suspect->student) : suspect->students()) {
            unclear[student].push_back(suspect);
        }
    }
    return unclear;
}

/// The most that this assignment could take of the student's.
int usable_slip_days(const Standing& row, const Rubric& rubric) {
    const int most = std::min(row.slip_days + row.slip_days_left, rubric.late.most_slip_days);
    return std::min(most, rubric.late.last_day.value_or(most));
}

void doubt_unclear(const SubmissionHistory& hand_in, const Standings& standings,
                   const Rubric& rubric, Standing& row) {
    constexpr UnixTime one_day = UnixTime{24} * 3600;
    const Score unclear = score_of(hand_in, standings.machines, rubric);
    for (PartStanding& part : row.parts) {
        const int late = days_late(unclear, part, rubric);
        // The instructor settles it by grading the right file under the hand-in's own time.
        const bool is_replaced = std::ranges::any_of(row.scores, [&](const Score& score) {
            return score.submission > hand_in.id && !score.has_verdict(Verdict::missing) &&
                   days_late(score, part, rubric) <= late &&
                   (std::ranges::all_of(hand_in.times, &HandInTime::is_marked_late) ||
                    score.handed_in_at < unclear.handed_in_at + one_day);
        });
        const bool is_shut_out =
            part.kind == PartKind::contest && (late > 0 || row.is_excluded || standings.frozen_at);
        const int slip_days = usable_slip_days(row, rubric);
        if (!is_replaced && !is_shut_out && !part.ruling && part.kind != PartKind::manual &&
            after_penalty(part.most_points, late, slip_days, rubric.late) > part.earned) {
            part.doubts.insert(Doubt::unclear);
            row.unclear_hand_ins.insert(hand_in.id);
        }
    }
}

/// Whether the points would move by more than one if the speed were off by its uncertainty.
bool is_uncertain(const PartStanding& part, const Score& score, const Standing& row,
                  const Standings& standings, const Rubric& rubric) {
    const auto points_at = [&](double factor) {
        if (part.kind == PartKind::speed) {
            return after_penalty(part.most_points * speed_share(part, score.speeds, factor),
                                 days_late(score, part, rubric), row.slip_days, rubric.late);
        }
        const double speed = row.ranked_speed.value_or(0) * factor;
        // The leader keeps the lead, and a speed that strays by less than a tie's width keeps its
        // tie.
        const bool keeps_share = row.rank == 1 || std::abs(factor - 1) <= standings.tie_tolerance;
        const double fastest = keeps_share ? standings.fastest_speed * factor
                                           : std::max(standings.fastest_speed, speed);
        return rank_and_bonus(score, {0, speed, fastest, part.earned.value_or(0)}, standings.rules)
            .bonus;
    };
    const double uncertainty = score.measured().uncertainty;
    return std::ranges::any_of(std::array{1 - uncertainty, 1 + uncertainty}, [&](double factor) {
        return round_points(std::abs(points_at(factor) - points_at(1))) > 1;
    });
}

void doubt_part(PartStanding& part, bool is_due, const Standing& row, const Standings& standings,
                const Rubric& rubric) {
    const auto add_if = [&](bool holds, Doubt doubt) {
        if (holds) {
            part.doubts.insert(doubt);
        }
    };
    if (part.kind == PartKind::manual) {
        return add_if(!part.mark, Doubt::unmarked);
    }
    const auto lacks_cases = [&](const Score& score) {
        return score.result && !score.awaits_judgement && tally_of(part, *score.result).may_rise;
    };
    add_if(part.kind == PartKind::correct && !part.cases.empty() &&
               part.earned < part.most_points && std::ranges::any_of(row.scores, lacks_cases),
           Doubt::cases_not_run);
    add_if(std::ranges::any_of(row.scores, &Score::awaits_judgement), Doubt::unjudged);
    add_if(std::ranges::any_of(row.scores, &Score::lacks_time), Doubt::no_time);
    add_if(row.is_outdated, Doubt::outdated);
    add_if(row.awaits_clock && part.kind == PartKind::contest, Doubt::other_clock);
    add_if(!is_due && row.verdict() != Verdict::accepted, Doubt::not_yet_due);

    // A freeze takes the earlier speeds as they are, and after it a regrade has the last word.
    const std::optional<Score>& score = part.taken;
    if (part.kind != PartKind::correct && score && score->measurement &&
        (!standings.frozen_at || score->measurement->result > standings.last_frozen_result)) {
        add_if(!score->measurement->interleaved, Doubt::timed_once);
        add_if((!standings.frozen_at || !score->is_regraded) &&
                   is_uncertain(part, *score, row, standings, rubric),
               Doubt::uncertain);
    }
}

} // namespace

bool is_open(const Part& part, const Standing& row, UnixTime now, const Rubric& rubric) {
    const std::optional<UnixTime> end = rubric.end_of(part);
    const int free_days = part.is_automatic() ? usable_slip_days(row, rubric) : 0;
    const auto is_late = [&](UnixTime time) {
        return !end || rubric.calendar.days_late(*end, time) > free_days;
    };
    return !rubric.is_open_at(now) ||
           (!is_late(now) && std::ranges::none_of(row.scores, [&](const Score& score) {
               return score.counted_time && is_late(*score.counted_time);
           }));
}

void add_doubts(const History& history, const Rubric& rubric, const SlipLedger& earlier,
                Standings& standings) {
    UnclearHandIns unclear = unclear_hand_ins(history);
    for (Standing& row : standings.rows) {
        for (const SubmissionHistory* hand_in : unclear[row.student()]) {
            doubt_unclear(*hand_in, standings, rubric, row);
        }
        const bool may_lose_slip_days = row.slip_days > 0 && earlier.contains(row.student()) &&
                                        earlier.at(row.student()).may_grow;
        for (PartStanding& part : row.parts) {
            const bool is_due = !is_open(part, row, history.read_at, rubric) ||
                                (part.kind == PartKind::contest && standings.frozen_at);
            if (!is_due) {
                standings.open_parts.insert(part.name);
            }
            if (!part.ruling && part.is_shown()) {
                doubt_part(part, is_due, row, standings, rubric);
            }
            if (may_lose_slip_days && part.is_automatic() && !part.ruling) {
                part.doubts.insert(Doubt::slip_days);
            }
        }
        row.provisional = !row.all_doubts().empty();
    }
}

} // namespace espgrade
