// The ranking before a freeze.
#include "leaderboard/rubric/ranking.hpp"
#include "leaderboard/rubric/standings_steps.hpp"

namespace espgrade {
namespace {

/// By entrant.
using Entries = std::unordered_map<std::string_view, const Score*>;

/// Whether the new speed is higher than any tie could have made the old one.
bool is_clearly_better(const Score& score, const Score& old, double widest_tie) {
    return std::ranges::equal(
        score.speeds, old.speeds, [&](const RatedSpeed& now, const RatedSpeed& before) {
            return now.speed.value * (1 - widest_tie) >=
                   before.speed.value * std::max(now.yardstick / before.yardstick, 1.0);
        });
}

bool keeps_place(const Score& score, const Score& old, const Field& field) {
    const RankAndBonus before = field.place_of(old);
    const RankAndBonus after = field.place_if_entered(score, {old.measured()});
    return after.bonus >= before.bonus && after.rank <= before.rank;
}

/// Takes the submissions in turn. A faster one replaces its entrant's entry, unless that would
/// lower the entrant's rank or bonus in the field of that moment.
Entries chosen_entries(const std::vector<const Score*>& oldest_first, BonusRules rules) {
    // Under the rank rule a faster entry can cost points by raising the mean. That is part of the
    // rule, and no reason to keep a slower entry.
    rules.rule = rules.rule == BonusRule::by_rank ? BonusRule::proportional : rules.rule;
    Field field(rules);
    Entries entries;
    double widest_tie = rules.tie_share;
    for (const Score* score : oldest_first) {
        widest_tie = std::max(widest_tie, score->measured().uncertainty);
        const Score*& entry = entries[score->entrant];
        if (entry != nullptr) {
            if (score->speed() <= entry->speed() ||
                (!is_clearly_better(*score, *entry, widest_tie) &&
                 !keeps_place(*score, *entry, field))) {
                continue;
            }
            field.remove(entry->measured());
        }
        field.add(score->measured());
        entry = score;
    }
    return entries;
}

bool is_candidate(const Score& score, const Standing& row, const Standings& standings) {
    return row.may_enter(score) && standings.has_ranking_clock(score);
}

/// The student's entry, or null. It is their team's or their own, unless only a teammate's
/// extension has let that one in. A student who has changed teams takes the fastest of several.
const Score* entry_for(const Standing& row, const Entries& entries, const Standings& standings) {
    std::map<std::string_view, const Score*> by_entrant;
    for (const Score& score : row.scores) {
        if (!is_candidate(score, row, standings)) {
            continue;
        }
        const auto merit = [entered = entries.at(score.entrant)->submission](const Score& one) {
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
    std::vector<const Score*> candidates; // At the index of the submission's id.
    for (Standing& row : standings.rows) {
        row.awaits_clock = !contenders_by_other_clock(row, standings).empty();
        for (const Score& score : row.scores) {
            if (is_candidate(score, row, standings)) {
                const auto id = static_cast<std::size_t>(score.submission);
                candidates.resize(std::max(candidates.size(), id + 1));
                candidates[id] = &score;
            }
        }
    }
    std::erase(candidates, nullptr);
    const Entries chosen = chosen_entries(candidates, standings.rules);

    std::vector<std::pair<Standing*, const Score*>> entries;
    std::map<std::string, Speed> speeds; // Each entrant's highest.
    for (Standing& row : standings.rows) {
        if (const Score* entry = entry_for(row, chosen, standings)) {
            entries.emplace_back(&row, entry);
            Speed& speed = speeds[entry->entrant];
            speed = entry->speed() > speed.value ? entry->measured() : speed;
        }
    }
    Field field(standings.rules);
    for (const auto& [entrant, speed] : speeds) {
        field.add(speed);
    }
    standings.tie_tolerance = field.tolerance();
    standings.fastest_speed = field.fastest();
    for (const auto& [row, entry] : entries) {
        // A member who lacks a teammate's extension is placed against the field, and moves nobody.
        row->enter(*entry, entry->speed() == speeds[entry->entrant].value
                               ? field.place_of(*entry)
                               : field.place_if_entered(*entry));
    }
}

} // namespace espgrade
