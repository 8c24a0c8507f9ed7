#include "leaderboard/rubric/standings_steps.hpp"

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
            if (extends_bonus(decision) && (held_then || !decision.is_withdrawn)) {
                (decision.is_withdrawn ? extension_lost_ : extended_).insert(decision.student);
            }
        }
    }

    void rank(Standing& row, const Standings& standings) {
        // There are several if a roster has since shown that two entrants are one student.
        const std::vector<std::size_t>& own = positions_[row.student()];
        std::vector<std::pair<const Score*, RankAndBonus>> choices;
        for (const std::size_t i : own) {
            const auto entry = std::ranges::find_if(row.scores, [&](const Score& score) {
                const SubmissionId frozen = field_.entries[i].submission;
                return (frozen == 0 ? score.submission <= field_.last_submission
                                    : score.submission == frozen) &&
                       score.speed() == speeds_[i].gevals_per_second &&
                       is_still_allowed(row, score);
            });
            if (entry != row.scores.end()) {
                choices.emplace_back(&*entry, field_.entries[i].place.value_or(
                                                  rank_and_bonus(*entry, placings_[i], rules_)));
            }
        }
        const bool is_reopened =
            decided_since_.contains(row.student()) || (choices.empty() && !own.empty());
        const bool keeps_entry = !choices.empty();
        for (const Score& score : row.scores) {
            // What lost to the frozen entry then must not beat it now, under changed thresholds.
            const bool is_new = score.newest_result > field_.last_result;
            const bool is_unchanged_rival =
                keeps_entry && score.speed() <= choices.front().first->speed();
            const bool is_offered = is_new || (is_reopened && !is_unchanged_rival);
            if (!is_offered || !may_enter(row, score, own)) {
                continue;
            }
            if (standings.has_ranking_clock(score)) {
                choices.emplace_back(&score, place_anew(score, own));
            } else {
                row.awaits_clock |=
                    std::ranges::count(contenders_by_other_clock(row, standings), &score) > 0;
            }
        }
        const auto best = std::ranges::max_element(choices, {}, [](const auto& choice) {
            return std::tuple(choice.second.bonus, -choice.second.rank, choice.first->speed());
        });
        if (best != choices.end()) {
            row.enter(*best->first, best->second);
        }
    }

private:
    /// For a frozen entry, which was on time by the deadline of that day.
    [[nodiscard]] bool is_still_allowed(const Standing& row, const Score& score) const {
        return extension_lost_.contains(row.student()) ? row.may_enter(score)
                                                       : score.measurement && !row.is_excluded;
    }

    /// A file that came after the freeze enters only at the instructor's word.
    [[nodiscard]] bool may_enter(const Standing& row, const Score& score,
                                 const std::vector<std::size_t>& own) const {
        const auto submission_at = [&](std::size_t i) { return field_.entries[i].submission; };
        if (std::ranges::find(own, score.submission, submission_at) != own.end()) {
            return is_still_allowed(row, score);
        }
        return row.may_enter(score) && (score.submission <= field_.last_submission ||
                                        score.is_regraded || extended_.contains(row.student()));
    }

    [[nodiscard]] RankAndBonus place_anew(const Score& score,
                                          const std::vector<std::size_t>& own) const {
        std::vector<Speed> field{score.measured()};
        for (std::size_t i = 0; i < speeds_.size(); ++i) {
            if (std::ranges::find(own, i) == own.end()) {
                field.push_back(speeds_[i]);
            }
        }
        return rank_and_bonus(score, place(field, rules_).front(), rules_);
    }

    const FrozenField& field_;
    BonusRules rules_;
    std::vector<Speed> speeds_;
    std::vector<TiePosition> placings_;
    std::map<std::string, std::vector<std::size_t>> positions_;
    std::set<std::string> decided_since_;
    std::set<std::string> extended_;
    std::set<std::string> extension_lost_;
};

} // namespace

FrozenField field_of(const Standings& standings, const History& history) {
    FrozenField field{.knows_bursts = true, .rules = standings.rules};
    for (const GradingMachine& grading_machine : standings.machines) {
        field.yardstick_speeds[grading_machine.setup] = grading_machine.yardstick_speed.value_or(0);
        if (grading_machine.clock == ClockKind::card) {
            field.card_clocks.insert(grading_machine.setup);
        }
    }
    for (const Standing& row : standings.rows) {
        if (const std::optional<Score>& entry = row.taken[Part::bonus]) {
            field.entries.push_back(
                {row.student(), entry->measured(),
                 RankAndBonus{row.rank.value_or(0), row.ranked_speed.value_or(0),
                              row.earned[Part::bonus].value_or(0)},
                 entry->submission});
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
    if (freeze.field.entries.empty()) {
        choose_clocks(standings);
    }
    std::vector<Speed> speeds;
    for (const FrozenEntry& entry : freeze.field.entries) {
        speeds.push_back(entry.speed);
        standings.fastest_speed = std::max(standings.fastest_speed, entry.speed.gevals_per_second);
    }
    standings.tie_tolerance = tie_tolerance(speeds, standings.rules.tie_share);
    FrozenRanking ranking(freeze, history, standings.rules, std::move(speeds));
    for (Standing& row : standings.rows) {
        ranking.rank(row, standings);
    }
}

} // namespace espgrade
