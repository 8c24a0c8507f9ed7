#include "leaderboard/rubric/standings_steps.hpp"

#include "leaderboard/rubric/ranking.hpp"

namespace espgrade {
namespace {

/// The entrants, as they are after each submission in turn.
class GrowingField {
public:
    explicit GrowingField(BonusRules rules) : rules_(rules), widest_tie_(rules.tie_share) {
        // Under the rank rule a faster entry can cost points by raising the mean. That is part of
        // the rule, and no reason to keep a slower entry.
        rules_.rule = rules.rule == BonusRule::by_rank ? BonusRule::proportional : rules.rule;
    }

    void offer(Standing& row, const Score& score) {
        widest_tie_ = std::max(widest_tie_, score.measured().uncertainty);
        const auto [known, is_new] = positions_.try_emplace(&row, entries.size());
        const std::size_t own = known->second;
        if (is_new) {
            entries.emplace_back(&row, &score);
            speeds.push_back(score.measured());
        } else if (is_improvement(own, score)) {
            entries[own].second = &score;
            speeds[own] = score.measured();
        }
    }

    std::vector<std::pair<Standing*, const Score*>> entries;
    std::vector<Speed> speeds;

private:
    /// Faster than any tie could have made the old entry, which spares placing the whole field.
    [[nodiscard]] bool is_clearly_better(const Score& score, const Score& old) const {
        return std::ranges::equal(score.speeds, old.speeds,
                                  [&](const RatedSpeed& now, const RatedSpeed& before) {
                                      return now.speed.gevals_per_second * (1 - widest_tie_) >=
                                             before.speed.gevals_per_second *
                                                 std::max(now.yardstick / before.yardstick, 1.0);
                                  });
    }

    [[nodiscard]] bool is_improvement(std::size_t own, const Score& score) const {
        const Score& old = *entries[own].second;
        if (score.speed() <= old.speed() || is_clearly_better(score, old)) {
            return score.speed() > old.speed();
        }
        std::vector<Speed> changed = speeds;
        changed[own] = score.measured();
        const RankAndBonus before = rank_and_bonus(old, place(speeds, rules_)[own], rules_);
        const RankAndBonus after = rank_and_bonus(score, place(changed, rules_)[own], rules_);
        return after.bonus >= before.bonus && after.rank <= before.rank;
    }

    BonusRules rules_;
    double widest_tie_;
    std::map<const Standing*, std::size_t> positions_;
};

} // namespace

void rank_open_field(Standings& standings) {
    choose_clocks(standings);
    std::map<SubmissionId, std::pair<Standing*, const Score*>> in_order;
    for (Standing& row : standings.rows) {
        row.awaits_clock = !contenders_by_other_clock(row, standings).empty();
        for (const Score& score : row.scores) {
            if (row.may_enter(score) && standings.has_ranking_clock(score)) {
                in_order[score.submission] = {&row, &score};
            }
        }
    }
    GrowingField field(standings.rules);
    for (const auto& [id, offer] : in_order) {
        field.offer(*offer.first, *offer.second);
    }
    standings.tie_tolerance = tie_tolerance(field.speeds, standings.rules.tie_share);
    const std::vector<TiePosition> placings = place(field.speeds, standings.rules);
    for (std::size_t i = 0; i < placings.size(); ++i) {
        const auto [row, entry] = field.entries[i];
        row->enter(*entry, rank_and_bonus(*entry, placings[i], standings.rules));
        standings.fastest_speed = placings[i].fastest;
    }
}

} // namespace espgrade
