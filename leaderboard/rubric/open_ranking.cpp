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

    void offer(const Score& score) {
        widest_tie_ = std::max(widest_tie_, score.measured().uncertainty);
        const auto [known, is_new] = positions_.try_emplace(score.entrant, entries_.size());
        const std::size_t own = known->second;
        if (is_new) {
            entries_.push_back(&score);
            speeds_.push_back(score.measured());
        } else if (is_improvement(own, score)) {
            entries_[own] = &score;
            speeds_[own] = score.measured();
        }
    }

    [[nodiscard]] SubmissionId entry_of(const std::string& entrant) const {
        return entries_[positions_.at(entrant)]->submission;
    }

private:
    /// Faster than any tie could have made the old entry, which spares placing the whole field.
    [[nodiscard]] bool is_clearly_better(const Score& score, const Score& old) const {
        return std::ranges::equal(
            score.speeds, old.speeds, [&](const RatedSpeed& now, const RatedSpeed& before) {
                return now.speed.value * (1 - widest_tie_) >=
                       before.speed.value * std::max(now.yardstick / before.yardstick, 1.0);
            });
    }

    [[nodiscard]] bool is_improvement(std::size_t own, const Score& score) const {
        const Score& old = *entries_[own];
        if (score.speed() <= old.speed() || is_clearly_better(score, old)) {
            return score.speed() > old.speed();
        }
        std::vector<Speed> changed = speeds_;
        changed[own] = score.measured();
        const RankAndBonus before = rank_and_bonus(old, place(speeds_, rules_)[own], rules_);
        const RankAndBonus after = rank_and_bonus(score, place(changed, rules_)[own], rules_);
        return after.bonus >= before.bonus && after.rank <= before.rank;
    }

    BonusRules rules_;
    double widest_tie_;
    std::map<std::string, std::size_t> positions_;
    std::vector<const Score*> entries_;
    std::vector<Speed> speeds_;
};

bool is_candidate(const Score& score, const Standing& row, const Standings& standings) {
    return row.may_enter(score) && standings.has_ranking_clock(score);
}

/// Null if they have none. It is their team's or their own, unless only a teammate's extension has
/// let that in. Someone who has changed teams has several, and takes the fastest.
const Score* entry_for(const Standing& row, const GrowingField& field, const Standings& standings) {
    std::map<std::string_view, const Score*> by_entrant;
    for (const Score& score : row.scores) {
        if (!is_candidate(score, row, standings)) {
            continue;
        }
        const auto merit = [entered = field.entry_of(score.entrant)](const Score& one) {
            return std::pair(one.submission == entered, one.speed());
        };
        const Score*& best = by_entrant.try_emplace(score.entrant, &score).first->second;
        best = merit(score) > merit(*best) ? &score : best;
    }
    const auto fastest = std::ranges::max_element(
        by_entrant, {}, [](const auto& own) { return own.second->speed(); });
    return fastest != by_entrant.end() ? fastest->second : nullptr;
}

} // namespace

void rank_open_field(Standings& standings) {
    choose_clocks(standings);
    std::map<SubmissionId, const Score*> in_order;
    for (Standing& row : standings.rows) {
        row.awaits_clock = !contenders_by_other_clock(row, standings).empty();
        for (const Score& score : row.scores) {
            if (is_candidate(score, row, standings)) {
                in_order[score.submission] = &score;
            }
        }
    }
    GrowingField offers(standings.rules);
    for (const auto& [id, score] : in_order) {
        offers.offer(*score);
    }
    std::vector<std::pair<Standing*, const Score*>> entries;
    std::map<std::string, Speed> speeds;
    for (Standing& row : standings.rows) {
        if (const Score* entry = entry_for(row, offers, standings)) {
            entries.emplace_back(&row, entry);
            Speed& speed = speeds[entry->entrant];
            speed = entry->speed() > speed.value ? entry->measured() : speed;
        }
    }
    const PlacedField field({speeds.begin(), speeds.end()}, standings.rules);
    standings.tie_tolerance = field.tolerance();
    standings.fastest_speed = field.fastest();
    for (const auto& [row, entry] : entries) {
        row->enter(*entry, field.place_of(*entry));
    }
}

} // namespace espgrade
