#include "leaderboard/rubric/frozen_ranking.hpp"

#include "leaderboard/rubric/ranking.hpp"

#include <tuple>

namespace espgrade {
namespace {

bool extends_bonus(const Decision& decision) {
    return decision.kind == DecisionKind::extend && decision.part == Part::bonus;
}

bool bears_on_entry(const Decision& decision) {
    return extends_bonus(decision) || decision.kind == DecisionKind::exclude ||
           decision.kind == DecisionKind::void_submission || decision.kind == DecisionKind::waive;
}

class FrozenRanking {
public:
    FrozenRanking(const Decision& freeze, const History& history, BonusRules rules,
                  std::vector<Speed> speeds)
        : field_(freeze.field), rules_(rules), speeds_(std::move(speeds)),
          placings_(place(speeds_, rules)) {
        for (std::size_t i = 0; i < field_.entries.size(); ++i) {
            positions_[field_.entries[i].student].push_back(i);
        }
        std::set<DecisionId> withdrawn_before;
        for (const Decision& decision : history.decisions) {
            withdrawn_before.insert(decision.id < freeze.id ? decision.withdraws : 0);
        }
        for (const Decision& decision : history.decisions) {
            const bool held_then =
                decision.id < freeze.id && !withdrawn_before.contains(decision.id);
            if (bears_on_entry(decision) && held_then == decision.is_withdrawn) {
                decided_since_.insert(decision.student);
            }
            if (extends_bonus(decision) && !decision.is_withdrawn) {
                extended_.insert(decision.student);
            }
        }
    }

    void rank(Standing& row) {
        const std::vector<std::size_t>& own = positions_[row.student()];
        const bool has_new_result = std::ranges::any_of(row.scores, [&](const Score& score) {
            return may_enter(row, score) && score.newest_result > field_.last_result;
        });
        if (has_new_result || decided_since_.contains(row.student()) ||
            (!own.empty() && !keep_place(row, own))) {
            place_anew(row, own);
        }
    }

private:
    /// A file that came after the freeze enters only at the instructor's word.
    [[nodiscard]] bool may_enter(const Standing& row, const Score& score) const {
        return row.may_enter(score) && (score.submission <= field_.last_submission ||
                                        score.is_regraded || extended_.contains(row.student()));
    }

    /// False if no submission has the frozen speed any more. There are several entries if a roster
    /// has since shown that two entrants are one student.
    bool keep_place(Standing& row, const std::vector<std::size_t>& own) const {
        const auto speed_at = [&](std::size_t i) { return speeds_[i].gevals_per_second; };
        const std::size_t fastest = std::ranges::max(own, {}, speed_at);
        const auto entry = std::ranges::find(row.scores, speed_at(fastest), &Score::speed);
        if (entry != row.scores.end()) {
            row.enter(*entry, field_.entries[fastest].place.value_or(
                                  place_of(*entry, placings_[fastest], rules_)));
        }
        return entry != row.scores.end();
    }

    void place_anew(Standing& row, const std::vector<std::size_t>& own) const {
        std::vector<Speed> changed;
        for (std::size_t i = 0; i < speeds_.size(); ++i) {
            if (std::ranges::find(own, i) == own.end()) {
                changed.push_back(speeds_[i]);
            }
        }
        changed.emplace_back();
        std::tuple<double, int, double> best{-1, 0, 0};
        for (const Score& score : row.scores) {
            if (!may_enter(row, score)) {
                continue;
            }
            changed.back() = score.measured();
            const Place earned = place_of(score, place(changed, rules_).back(), rules_);
            if (const std::tuple worth(earned.bonus, -earned.rank, score.speed()); worth > best) {
                best = worth;
                row.enter(score, earned);
            }
        }
    }

    const FrozenField& field_;
    BonusRules rules_;
    std::vector<Speed> speeds_;
    std::vector<Placing> placings_;
    std::map<std::string, std::vector<std::size_t>> positions_;
    std::set<std::string> decided_since_;
    std::set<std::string> extended_;
};

} // namespace

FrozenField field_of(const Standings& standings, const History& history) {
    FrozenField field{.rules = standings.rules};
    for (const Venue& venue : standings.venues) {
        field.yardstick_speeds[venue.setup] = venue.yardstick_speed.value_or(0);
    }
    for (const Standing& row : standings.rows) {
        if (const std::optional<Score>& entry = row.taken[Part::bonus]) {
            field.entries.push_back({row.student(), entry->measured(),
                                     Place{row.rank.value_or(0), row.ranked_speed.value_or(0),
                                           row.earned[Part::bonus].value_or(0)}});
        }
    }
    for (const SubmissionHistory& submission : history.submissions) {
        field.last_submission = submission.id;
        for (const ResultSummary& result : submission.results) {
            field.last_result = std::max(field.last_result, result.id);
        }
    }
    return field;
}

void rank_frozen_field(const Decision& freeze, const History& history, Standings& standings) {
    standings.rules = freeze.field.rules.value_or(standings.rules);
    std::vector<Speed> speeds;
    for (const FrozenEntry& entry : freeze.field.entries) {
        speeds.push_back(entry.speed);
        standings.fastest_speed = std::max(standings.fastest_speed, entry.speed.gevals_per_second);
    }
    standings.tie_tolerance = tie_tolerance(speeds, standings.rules.tie_share);
    FrozenRanking ranking(freeze, history, standings.rules, std::move(speeds));
    for (Standing& row : standings.rows) {
        ranking.rank(row);
    }
}

} // namespace espgrade
