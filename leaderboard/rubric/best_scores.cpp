// Which submission each part's points go by, and how many slip days that takes.
#include "leaderboard/rubric/standings_steps.hpp"

#include <tuple>

namespace espgrade {
namespace {

/// Handing in again never costs points, and an unjudged file is not taken for a failed one.
auto merit(const Score& score) {
    return std::tuple(score.has_verdict(Verdict::accepted), score.speed(),
                      score.has_verdict(Verdict::accepted) && !score.awaits_judgement,
                      !score.has_verdict(Verdict::missing), score.handed_in_at, score.submission);
}

/// The score with the most `points`, and among equals the most merit. Null if there is none.
template <class Points> const Score* best_of(const std::vector<Score>& scores, Points points) {
    const Score* best = nullptr;
    double most = 0;
    for (const Score& score : scores) {
        if (const double own = points(score);
            best == nullptr || own > most || (own == most && merit(score) > merit(*best))) {
            best = &score;
            most = own;
        }
    }
    return best;
}

const Score* best_for(const Part& part, const Standing& row, int slip_days, const Rubric& rubric) {
    return best_of(row.scores, [&](const Score& score) {
        return points_in(part, score, slip_days, rubric).value_or(0);
    });
}

/// Each slip day moves all of the assignment's deadlines by a day.
void spend_slip_days(Standing& row, int available, const Rubric& rubric) {
    const int useful = rubric.late.most_slip_days > 0
                           ? std::min(rubric.late.most_slip_days, most_days_late(row, rubric))
                           : 0;
    double most = 0;
    for (int days = 0; useful > 0 && days <= useful; ++days) {
        double sum = 0;
        for (PartStanding& part : row.parts) {
            if (part.is_automatic()) {
                const Score& best = *best_for(part, row, days, rubric);
                part.alternatives.insert(best.submission);
                sum += part.ruling ? 0 : points_in(part, best, days, rubric).value_or(0);
            }
        }
        if (days <= available && round_points(sum) > most) {
            most = round_points(sum);
            row.slip_days = days;
        }
    }
}

} // namespace

int most_days_late(const Standing& row, const Rubric& rubric) {
    int most = 0;
    for (const Part& part : row.parts) {
        for (const Score& score : row.scores) {
            most = std::max(most, part.is_automatic() ? days_late(score, part, rubric) : 0);
        }
    }
    return most;
}

void take_best_scores(Standing& row, int slip_days, const Rubric& rubric) {
    spend_slip_days(row, slip_days, rubric);
    if (const Score* best = best_of(row.scores, [](const Score&) { return 0; })) {
        row.best = *best;
    }
    for (PartStanding& part : row.parts) {
        if (!part.is_automatic()) {
            continue;
        }
        part.earned = 0;
        if (const Score* best = best_for(part, row, row.slip_days, rubric)) {
            part.taken = *best;
            part.earned = points_in(part, *best, row.slip_days, rubric);
        }
    }
    // A contest gets its points from the ranking, if the student enters it.
    const bool is_speed_known = row.earned(PartKind::speed).has_value();
    for (PartStanding& part : row.parts) {
        if (part.most_points == 0 || (part.kind == PartKind::contest && is_speed_known)) {
            part.earned = 0;
        }
    }
}

void add_spent_days(const Standings& standings, const Rubric& rubric, SlipLedger& ledger) {
    if (rubric.late.most_slip_days == 0) {
        return;
    }
    for (const Standing& row : standings.rows) {
        const bool may_be_late = most_days_late(row, rubric) > row.slip_days ||
                                 !row.unclear_hand_ins.empty() ||
                                 std::ranges::any_of(row.scores, &Score::lacks_time);
        SlipAccount& account = ledger[row.student()];
        account.spent += row.slip_days;
        account.may_grow |= may_be_late && std::ranges::any_of(row.all_doubts(), lacks_a_fact);
    }
}

} // namespace espgrade
